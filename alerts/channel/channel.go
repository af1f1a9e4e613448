// Package channel sends messages to the services where people are.
package channel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
)

// Manner says how a channel wants its news divided.
type Manner int

// The manners.
const (
	// Chat takes one message for each source, or a digest.
	Chat Manner = iota
	// Threaded is Chat with an alert's later news in its thread.
	Threaded
	// Stream takes every event on its own.
	Stream
	// Tracker keeps one issue for each alert or incident, and takes no reminders.
	Tracker
)

// Post is one request to a service.
type Post struct {
	Message notice.Message
	// Notice and Events are what the message is about. A digest or an incident has no notice.
	Notice *notice.Notice
	Events []notice.Event
	// Thread is that of the alert's first post, and Ended holds the others whose alerts this post ends.
	Thread
	Ended []Thread
	Short bool
}

// Thread is a first post, and how its alerts stand.
type Thread struct {
	// Ref is what Send returned for it.
	Ref string
	// Over says that all its alerts have closed, and Recovered that each did so because its problem ended.
	Over, Recovered bool
}

// Channel is a service. Send may return a reference for later posts about the same alert.
type Channel struct {
	Manner Manner
	// Gap is the pause that the service needs between messages.
	Gap   time.Duration
	Send  func(ctx context.Context, post Post) (ref string, err error)
	style style // of a chat
	// recipients reach one each of those that Send reaches, by name.
	recipients map[string]Channel
}

// chatGap suits the chat services, which take about one message a second.
const chatGap = time.Second

// LinesShown says how many of a message's lines fit into this chat.
func (c Channel) LinesShown(message notice.Message) int {
	_, shown := c.style.fit(message)
	return shown
}

// ErrContent says that the service refused this message, and may take a plainer one.
var ErrContent = errors.New("the message was refused")

// openers has one entry for each of config.ChannelTypes but stdout.
var openers = map[string]func(*settings) Channel{
	"slack": openSlack, "mattermost": openMattermost, "discord": openDiscord, "googlechat": openGoogleChat,
	"teams": openTeams, "webhook": openWebhook, "pagerduty": openPagerDuty,
	"paperclip": openPaperclip, "shoutrrr": openShoutrrr,
}

// open prepares a channel without contacting it. A channel of type stdout writes to out.
func open(configured *config.Channel, out io.Writer) (Channel, error) {
	opener, known := openers[configured.Type]
	if !known {
		return Channel{style: terminalStyle, Send: func(_ context.Context, post Post) (string, error) {
			_, err := fmt.Fprintln(out, terminalStyle.render(post.Message))
			return "", err
		}}, nil
	}
	s := &settings{Channel: configured}
	channel := opener(s)
	return channel, s.err
}

// settings resolves a channel's values, and keeps the first error.
type settings struct {
	*config.Channel
	err error
}

func (s *settings) note(text string, err error) string {
	if s.err == nil {
		s.err = err
	}
	return text
}

func (s *settings) secret(value config.Value) string { return s.note(value.Secret()) }

func (s *settings) address(value config.Value) string {
	address := s.secret(value)
	if err := outbound.CheckURL(address); err != nil {
		s.note("", value.Errorf("channel %s: %v", s.Name, err))
	}
	return address
}

// Headers resolves configured headers, whose values may be secrets.
func Headers(values map[string]config.Value) (http.Header, error) {
	header := http.Header{}
	for name, value := range values {
		text, err := value.Secret()
		if err != nil {
			return nil, err
		}
		header.Set(name, text)
	}
	return header, nil
}

var mattermostPath = regexp.MustCompile(`/hooks/[a-z0-9]{26}$`)

// lookAlike tells from its URL which service a Slack-style webhook belongs to.
func lookAlike(address string) func(*settings) Channel {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
	case strings.Contains(parsed.Path, "/api/") && strings.Contains(parsed.Path, "/webhooks/"):
		return openDiscord
	case strings.HasPrefix(parsed.Path, "/v1/spaces/"):
		return openGoogleChat
	case strings.Contains(parsed.Path, "/workflows/") && strings.HasSuffix(parsed.Path, "/paths/invoke"):
		return openTeams
	case mattermostPath.MatchString(parsed.Path):
		return openMattermost
	}
	return nil
}

// hasStatus reports whether an error is an answer with one of these codes.
func hasStatus(err error, codes ...int) bool {
	status, answered := errors.AsType[*outbound.StatusError](err)
	return answered && slices.Contains(codes, status.Code)
}

// blamingContent marks the answers that are about the message, not about the channel.
func blamingContent(err error) error {
	if hasStatus(err, http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity) {
		return fmt.Errorf("%w: %w", ErrContent, err)
	}
	return err
}

// call sends JSON and decodes the answer into reply, if that is not nil.
func call(ctx context.Context, method, address string, header http.Header, payload, reply any) (err error) {
	var body []byte
	if payload != nil {
		body, err = json.Marshal(payload)
		if err != nil {
			return err
		}
	}
	answer, err := outbound.Do(ctx, method, address, header, body)
	if err == nil {
		err = disguisedFailure(answer)
	}
	if err == nil && reply != nil {
		err = json.Unmarshal(answer, reply)
	}
	return blamingContent(err)
}

// disguisedFailure recognises a 200 that delivered nothing.
func disguisedFailure(answer []byte) error {
	var reply struct {
		OK    *bool  `json:"ok"`
		Error string `json:"error"`
	}
	if outbound.IsWebPage(answer) {
		return errors.New("the answer was a web page, so the URL is not a webhook")
	}
	refused := json.Unmarshal(answer, &reply) == nil && reply.OK != nil && !*reply.OK
	if !refused {
		return nil
	}
	return slackError(reply.Error)
}
