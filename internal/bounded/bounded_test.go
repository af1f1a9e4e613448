package bounded_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/testkit"
)

func TestWorkThatCannotBeInterruptedIsLeftAtTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, stuck := time.Now(), make(chan error)
		defer close(stuck)
		err := bounded.Do(t.Context(), 5*time.Second, func(context.Context) error { return <-stuck })
		testkit.Equal(t, []any{errors.Is(err, bounded.ErrNoAnswer), time.Since(began)}, []any{true, 5 * time.Second})
	})
}

func TestAPanicBecomesAnError(t *testing.T) {
	testkit.Contains(t, bounded.Do(t.Context(), time.Hour, func(context.Context) error { panic("oops") }), "internal error: oops")
}
