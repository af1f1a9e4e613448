// Package bounded gives up on work at a time limit, even work that cannot be
// interrupted, such as a wait for SQLite's lock or a read from a dead disk.
package bounded

import (
	"context"
	"errors"
	"fmt"
	"time"

	"crawlwatch/internal/text"
)

// ErrNoAnswer says that the limit was reached.
var ErrNoAnswer = errors.New("no answer")

// Get returns the work's result, or an error at the limit. Abandoned work goes on in the background.
func Get[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %s", ErrNoAnswer, text.Span(limit)))
	defer cancel()
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() { // a fault of ours must not take a scraper's exit code with it
			if fault := recover(); fault != nil {
				r.err = fmt.Errorf("internal error: %v", fault)
			}
			done <- r
		}()
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return result{}.value, context.Cause(ctx)
	}
}

// Do is Get for work with no result.
func Do(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	_, err := Get(ctx, limit, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) })
	return err
}

// Wait pauses, and reports false if the context ends first.
func Wait(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
