package channel

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/nicholas-fedor/shoutrrr"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
)

// Shoutrrr's errors are only text, so that is where a refusal of the content has to be recognised.
var aboutContent = regexp.MustCompile(`(?i)too (long|large|big)|exceed|bad request|\b(400|413|552|554)\b`)

func openShoutrrr(s *settings) Channel {
	address := s.secret(s.URL)
	if parsed, err := url.Parse(address); err == nil {
		// Each service keeps its token in a different part of the URL, and quotes it in its errors.
		parts := append(strings.Split(parsed.Path, "/"), parsed.User.Username())
		for _, values := range parsed.Query() {
			parts = append(parts, values...)
		}
		for _, part := range parts {
			if len(part) >= 12 {
				secret.Register(part)
			}
		}
	}
	sender, err := shoutrrr.CreateSender(address)
	if err != nil {
		s.note("", s.URL.Errorf("not a shoutrrr URL: %v", secret.Error(err)))
	}
	return Channel{Send: func(_ context.Context, post Post) (string, error) { // the sender has its own time limit
		params := types.Params{}
		if title := post.Message.Lines[0].Bold; title != "" {
			params.SetTitle(crawl.Clip(plainText(crawl.Line(title)), 150))
		}
		err := secret.Error(errors.Join(sender.Send(plainStyle.render(post.Message), &params)...))
		if err != nil && aboutContent.MatchString(err.Error()) {
			err = fmt.Errorf("%w: %w", ErrContent, err)
		}
		return "", err
	}}
}
