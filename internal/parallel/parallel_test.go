package parallel_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"crawlwatch/internal/parallel"
	"crawlwatch/internal/testkit"
)

func endless(yield func(int, error) bool) {
	for n := 0; yield(n, nil); {
		n++
	}
}

func TestMapKeepsTheOrderAndEndsAtTheFirstError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		laterIsFaster := func(_ context.Context, n int) (int, error) {
			time.Sleep(time.Duration(100-n) * time.Second)
			if n >= 4 {
				return n, errors.New("too large")
			}
			return n, nil
		}
		var got []any
		for n, err := range parallel.Map(t.Context(), endless, 3, laterIsFaster) {
			got = append(got, n, err != nil)
		}
		testkit.Equal(t, got, []any{0, false, 1, false, 2, false, 3, false, 4, true})
	})
}

// The bubble fails the test if a goroutine is left behind.
func TestLeavingMapCancelsItsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuckAfterTheFirst := func(ctx context.Context, n int) (int, error) {
			if n > 0 {
				<-ctx.Done()
			}
			return n, ctx.Err()
		}
		for n, err := range parallel.Map(context.Background(), endless, 3, stuckAfterTheFirst) {
			testkit.Equal(t, []any{n, err}, []any{0, nil})
			break
		}
	})
}
