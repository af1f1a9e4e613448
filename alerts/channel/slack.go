package channel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/slack-go/slack"

	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/secret"
)

// checkedTransport turns every kind of refusal into an error before slack-go sees it:
// the library discards a webhook's answer, and takes any 200 for success.
type checkedTransport struct{}

func (checkedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := outbound.Client.Do(request)
	if err != nil {
		return nil, secret.Error(err)
	}
	answer, err := outbound.Read(response)
	if err == nil {
		err = disguisedFailure(answer)
	}
	if err != nil {
		return nil, blamingContent(err)
	}
	response.StatusCode, response.Body = http.StatusOK, io.NopCloser(bytes.NewReader(answer))
	return response, nil
}

var slackClient = &http.Client{Transport: checkedTransport{}}

// withoutURL unwraps the error that the HTTP client wraps in the whole address.
func withoutURL(err error) error {
	if wrapped, is := errors.AsType[*url.Error](err); is {
		return wrapped.Err
	}
	return err
}

// slackError gives the word in an "ok": false answer the meaning of the matching HTTP status.
func slackError(word string) error {
	status := &outbound.StatusError{Code: http.StatusOK, Body: `"ok": false, ` + word}
	switch word {
	case "msg_too_long", "invalid_blocks", "invalid_payload", "no_text":
		return fmt.Errorf("%w: %w", ErrContent, status)
	case "ratelimited", "rate_limited", "service_unavailable", "internal_error", "fatal_error":
		status.Transient = true
	}
	return status
}

func openSlack(s *settings) Channel {
	if s.Token.IsSet() {
		return openSlackBot(s)
	}
	address := s.address(s.URL)
	if open := lookAlike(address); open != nil {
		return open(s)
	}
	return Channel{Gap: chatGap, style: slackStyle, Send: func(ctx context.Context, post Post) (string, error) {
		message := &slack.WebhookMessage{
			Text: slackStyle.render(post.Message), Parse: "none", UnfurlLinks: new(false), UnfurlMedia: new(false),
		}
		return "", withoutURL(slack.PostWebhookCustomHTTPContext(ctx, address, slackClient, message))
	}}
}

// slackThread is a first message. Its text is kept because an edit must send it all again.
type slackThread struct {
	Channel string `json:"channel"`
	Stamp   string `json:"ts"`
	Text    string `json:"text"`
	// Room is the channel as the config named it then.
	Room string `json:"room,omitempty"`
}

func openSlackBot(s *settings) Channel {
	api := strings.TrimRight(s.address(s.URL.Or(config.Literal(slack.APIURL))), "/") + "/"
	client := slack.New(s.secret(s.Token), slack.OptionHTTPClient(slackClient), slack.OptionAPIURL(api))
	room := s.note(s.Room.Text())
	saying := func(text string, more ...slack.MsgOption) []slack.MsgOption {
		return append(more, slack.MsgOptionText(text, false), slack.MsgOptionParse(false),
			slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
	}
	markOver := func(ctx context.Context, first slackThread, recovered bool) {
		mark := "*Closed.* "
		if recovered {
			mark = ":white_check_mark: *Resolved.* "
		}
		// The news has arrived; a message that can no longer be edited must not have it sent twice.
		_, _, _, _ = client.UpdateMessageContext(ctx, first.Channel, first.Stamp, saying(mark+first.Text)...)
	}
	reply := func(ctx context.Context, first slackThread, text string, thread Thread) error {
		_, _, err := client.PostMessageContext(ctx, first.Channel, saying(text, slack.MsgOptionTS(first.Stamp))...)
		if err == nil && thread.Over {
			markOver(ctx, first, thread.Recovered)
		}
		return withoutURL(err)
	}
	send := func(ctx context.Context, post Post) (string, error) {
		var first slackThread
		text := slackStyle.render(post.Message)
		if json.Unmarshal([]byte(post.Ref), &first) == nil && cmp.Or(first.Room, room) == room {
			if err := reply(ctx, first, text, post.Thread); !threadIsGone(err) {
				return "", err
			}
		}
		channel, stamp, err := client.PostMessageContext(ctx, room, saying(text)...)
		if err != nil || stamp == "" {
			return "", cmp.Or(withoutURL(err), errors.New("the answer names no message"))
		}
		ref, err := json.Marshal(slackThread{Channel: channel, Stamp: stamp, Text: text, Room: room})
		return string(ref), err
	}
	sendAndMark := func(ctx context.Context, post Post) (string, error) {
		ref, err := send(ctx, post)
		if err != nil {
			return "", err
		}
		for _, other := range post.Ended {
			var first slackThread
			if json.Unmarshal([]byte(other.Ref), &first) == nil {
				markOver(ctx, first, other.Recovered)
			}
		}
		return ref, nil
	}
	return Channel{Manner: Threaded, Gap: chatGap, style: slackStyle, Send: sendAndMark}
}

// threadIsGone reports a lasting refusal of a reply, as in an archived channel. The news then starts a new thread.
func threadIsGone(err error) bool {
	status, refused := errors.AsType[*outbound.StatusError](err)
	return refused && !status.Temporary() && !errors.Is(err, ErrContent)
}
