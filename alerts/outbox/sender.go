package outbox

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/outbound"
)

const (
	// burst is how many messages a service takes before its pace applies.
	burst = 4

	maxTries       = 4
	firstRetryWait = 250 * time.Millisecond
	longestWait    = time.Minute
)

// throttledWaits follow a 429 that names no time. They add up to more than a minute, the usual window of a limit.
var throttledWaits = [maxTries - 1]time.Duration{2 * time.Second, 15 * time.Second, 45 * time.Second}

// Pacing is how a sender waits, and where it logs its failed tries.
type Pacing struct {
	Log *slog.Logger
	// Wait reports false if the context ends first.
	Wait func(context.Context, time.Duration) bool
}

// sender makes one channel's requests, at the service's pace.
type sender struct {
	Pacing
	outlet  *channel.Outlet
	posts   int
	failing bool // the last message was given up, so the next gets one try
}

// post sends one message, with retries, and in short form if its content is refused.
func (s *sender) post(ctx context.Context, post channel.Post) (ref string, short bool, err error) {
	if s.outlet.Err != nil {
		return "", false, s.outlet.Err
	}
	service := s.outlet.Service
	if s.posts >= burst && service.Gap > 0 && !s.Wait(ctx, service.Gap) {
		return "", false, ctx.Err()
	}
	for try := 1; ; try++ {
		ref, err = service.Send(ctx, post)
		if err == nil {
			s.posts++
			s.failing = false
			return ref, post.Short, nil
		}
		s.Log.Warn("delivery failed", "channel", s.outlet.Name, "try", try, "error", err)
		if errors.Is(err, channel.ErrContent) && !post.Short {
			post.Message, post.Short = notice.Short(post.Events), true
			continue
		}
		pause, again := retryWait(err, try)
		if !again || s.failing || !s.Wait(ctx, pause) {
			s.failing = true
			return "", false, err
		}
	}
}

func throttled(status *outbound.StatusError) bool { return status.Code == http.StatusTooManyRequests }

// retryWait leaves a request that got no answer to the next pass, since it may have been posted.
func retryWait(err error, try int) (pause time.Duration, again bool) {
	status, answered := errors.AsType[*outbound.StatusError](err)
	if !answered || !status.Temporary() || try >= maxTries || status.RetryAfter > longestWait {
		return 0, false
	}
	if throttled(status) && status.RetryAfter <= 0 {
		return throttledWaits[try-1], true
	}
	return max(firstRetryWait<<(try-1), status.RetryAfter), true
}
