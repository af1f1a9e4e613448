package channel

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nicholas-fedor/shoutrrr/pkg/format"
	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/matrix"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/signal"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/push/ifttt"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/push/pushbullet"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// Shoutrrr's errors are only text, so that is where a refusal of the content has to be recognised.
var aboutContent = regexp.MustCompile(`(?i)too (long|large|big)|exceed|bad request|\b(400|413|552|554)\b`)

// mostConnections is what a strict mail server allows one account at once.
const mostConnections = 3

// shoutrrrService is what the recipients of one URL share.
type shoutrrrService struct {
	address    string
	takesTitle bool
	slots      chan struct{}

	// Matrix logs in as its sender is made. That waits until there is something to send, and serves every room in turn.
	login   func() (types.Service, error)
	session sync.Mutex
}

func openShoutrrr(s *settings) Channel {
	address := s.secret(s.URL)
	parsed, err := inspectShoutrrr(address)
	recipients := slices.Clone(*recipientsIn(parsed))
	registerParts(address, recipients)
	if err != nil {
		s.note("", s.URL.Errorf("not a shoutrrr URL: %v", secret.Error(err)))
		return Channel{style: plainStyle}
	}
	service := &shoutrrrService{address: address, takesTitle: takesTitle(parsed), slots: make(chan struct{}, mostConnections)}
	if _, logsIn := parsed.(*matrix.Config); logsIn {
		service.login, service.slots = sync.OnceValues(service.locate), make(chan struct{}, 1)
	}
	channel := service.channel(nil)
	for _, recipient := range recipients {
		if channel.recipients == nil {
			channel.recipients = map[string]Channel{}
		}
		name := strings.ReplaceAll(recipient, " ", "+") // as in an address with a tag, which a query turns into a space
		channel.recipients[name] = service.channel([]string{recipient})
	}
	return channel
}

// registerParts hides a token, which each service keeps in a different part of the URL and quotes in its errors.
func registerParts(address string, recipients []string) {
	const shortestToken = 12
	parsed, err := url.Parse(address)
	if err != nil {
		return
	}
	parts := append(strings.Split(parsed.Path, "/"), parsed.User.Username())
	for _, values := range parsed.Query() {
		parts = append(parts, values...)
	}
	for _, part := range parts {
		namesAQueue := len(recipients) > 1 && slices.Contains(recipients, part)
		if len(part) >= shortestToken && !namesAQueue {
			secret.Register(part)
		}
	}
}

// channel sends to some of the URL's recipients, or for nil to all.
func (s *shoutrrrService) channel(recipients []string) Channel {
	return Channel{Gap: chatGap, style: plainStyle, Send: func(ctx context.Context, post Post) (string, error) {
		params := types.Params{}
		if title := post.Message.Lines[0].Bold; title != "" && s.takesTitle {
			params.SetTitle(text.Clip(plainText(text.Line(title)), 150))
		}
		select {
		case s.slots <- struct{}{}:
			defer func() { <-s.slots }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
		err := secret.Error(bounded.Do(ctx, 2*outbound.Timeout, func(context.Context) error {
			return s.send(plainStyle.render(post.Message), &params, recipients)
		}))
		if err != nil && aboutContent.MatchString(err.Error()) {
			err = fmt.Errorf("%w: %w", ErrContent, err)
		}
		return "", err
	}}
}

func (s *shoutrrrService) locate() (types.Service, error) {
	return new(router.ServiceRouter).Locate(s.address)
}

func (s *shoutrrrService) send(message string, params *types.Params, recipients []string) error {
	connect := s.locate
	if s.login != nil {
		s.session.Lock() // a send that was given up may still be using it
		defer s.session.Unlock()
		connect = s.login
	}
	sender, err := connect()
	if err != nil {
		return fmt.Errorf("could not reach the service or log in to it: %w", err)
	}
	if recipients != nil {
		*recipientsIn(format.GetServiceConfig(sender)) = recipients
	}
	return sender.Send(message, params)
}

// recipientsIn finds the list of a service that fails a message for one bad recipient, although others may have got it.
// A URL that lists none, as one of Matrix may, counts as one recipient.
func recipientsIn(parsed types.ServiceConfig) *[]string {
	switch parsed := parsed.(type) {
	case *smtp.Config:
		return &parsed.ToAddresses
	case *telegram.Config:
		return &parsed.Chats
	case *matrix.Config:
		return &parsed.Rooms
	case *signal.Config:
		return &parsed.Recipients
	case *pushbullet.Config:
		return &parsed.Targets
	case *ifttt.Config:
		return &parsed.Events
	}
	return new([]string)
}

// inspectShoutrrr reads a URL without making a request.
func inspectShoutrrr(address string) (types.ServiceConfig, error) {
	services := &router.ServiceRouter{}
	scheme, parsed, err := services.ExtractServiceName(address)
	if err != nil {
		return nil, err
	}
	if scheme == matrix.Scheme {
		settings := &matrix.Config{}
		return settings, settings.SetURL(parsed)
	}
	service, err := services.Locate(address)
	if err != nil {
		return nil, err
	}
	return format.GetServiceConfig(service), nil
}

// takesTitle is false for a service that would refuse a message that has one.
func takesTitle(parsed types.ServiceConfig) bool {
	keys := format.NewPropKeyResolver(parsed)
	return slices.Contains(keys.QueryFields(), "title")
}
