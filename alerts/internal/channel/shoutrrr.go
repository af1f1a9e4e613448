package channel

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nicholas-fedor/shoutrrr"
	"github.com/nicholas-fedor/shoutrrr/pkg/format"
	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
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
	takesTitle, err := inspectShoutrrr(address)
	if err != nil {
		s.note("", s.URL.Errorf("not a shoutrrr URL: %v", secret.Error(err)))
	}
	// Matrix logs in as its sender is made, so that waits until there is something to send.
	connect := sync.OnceValues(func() (*router.ServiceRouter, error) { return shoutrrr.CreateSender(address) })
	return Channel{Gap: chatGap, style: plainStyle, Send: func(ctx context.Context, post Post) (string, error) {
		params := types.Params{}
		if title := post.Message.Lines[0].Bold; title != "" && takesTitle {
			params.SetTitle(text.Clip(plainText(text.Line(title)), 150))
		}
		err := secret.Error(bounded.Do(ctx, 2*outbound.Timeout, func(context.Context) error {
			sender, err := connect()
			if err != nil {
				return fmt.Errorf("could not reach the service or log in to it: %w", err)
			}
			return errors.Join(sender.Send(plainStyle.render(post.Message), &params)...)
		}))
		if err != nil && aboutContent.MatchString(err.Error()) {
			err = fmt.Errorf("%w: %w", ErrContent, err)
		}
		return "", err
	}}
}

// inspectShoutrrr checks a URL without making a request. A service that takes no title refuses a message that has one.
func inspectShoutrrr(address string) (takesTitle bool, err error) {
	services := &router.ServiceRouter{}
	scheme, parsed, err := services.ExtractServiceName(address)
	if err != nil {
		return false, err
	}
	service, err := services.NewService(scheme)
	if err != nil {
		return false, err
	}
	settings := format.GetServiceConfig(service)
	keys := format.NewPropKeyResolver(settings)
	if scheme == "matrix" {
		err = settings.SetURL(parsed)
	} else {
		_, err = services.Locate(address)
	}
	return slices.Contains(keys.QueryFields(), "title"), err
}
