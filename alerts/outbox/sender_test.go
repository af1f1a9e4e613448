package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/testkit"
)

func TestWhenASenderTries(t *testing.T) {
	down, throttled := &outbound.StatusError{Code: 503}, &outbound.StatusError{Code: 429}
	retryAfter := func(wait time.Duration) error { return &outbound.StatusError{Code: 429, RetryAfter: wait} }
	for name, c := range map[string]struct {
		messages int
		replies  []error
		want     string
	}{
		"an outage ends":          {1, []error{down, down}, "0s 250ms 750ms sent"},
		"an outage lasts":         {2, []error{down, down, down, down, down}, "0s 250ms 750ms 1.75s failed 1.75s failed"},
		"throttled with no time":  {1, []error{throttled, throttled, throttled}, "0s 2s 17s 1m2s sent"},
		"throttled with a time":   {1, []error{retryAfter(30 * time.Second)}, "0s 30s sent"},
		"throttled for too long":  {1, []error{retryAfter(time.Hour)}, "0s failed"},
		"it may have been posted": {1, []error{errors.New("timeout")}, "0s failed"},
		"forbidden":               {1, []error{&outbound.StatusError{Code: 403}}, "0s failed"},
		"its content is refused":  {1, []error{channel.ErrContent}, "0s 0s short sent"},
		"and its short form too":  {1, []error{channel.ErrContent, channel.ErrContent}, "0s 0s short failed"},
		"a burst, then the pace":  {6, nil, "0s sent 0s sent 0s sent 0s sent 1s sent 2s sent"},
		"the pass ends":           {1, []error{retryAfter(time.Minute), retryAfter(time.Minute)}, "0s 1m0s failed"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
				defer cancel()
				began, story := time.Now(), ""
				send := func(_ context.Context, post channel.Post) (_ string, err error) {
					story += fmt.Sprint(" ", time.Since(began))
					if post.Short {
						story += " short"
					}
					if len(c.replies) > 0 {
						err, c.replies = c.replies[0], c.replies[1:]
					}
					return "", err
				}
				s := &sender{
					Pacing: Pacing{Log: slog.New(slog.DiscardHandler), Wait: bounded.Wait},
					outlet: &channel.Outlet{Channel: &config.Channel{}, Service: channel.Channel{Gap: time.Second, Send: send}},
				}
				for range c.messages {
					_, _, err := s.post(ctx, channel.Post{Events: []notice.Event{{Kind: notice.Fired}}})
					story += map[bool]string{true: " sent", false: " failed"}[err == nil]
				}
				testkit.Equal(t, story[1:], c.want)
			})
		})
	}
}
