// Package parallel spreads work over the cores, and keeps its order.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
)

// Each applies work to every value, a share of them on each core.
func Each[T any](values []T, work func(T)) {
	var workers sync.WaitGroup
	for share := range slices.Chunk(values, len(values)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for _, value := range share {
				work(value)
			}
		})
	}
	workers.Wait()
}

// Values gives Map some inputs that are at hand.
func Values[T any](values []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, value := range values {
			if !yield(value, nil) {
				return
			}
		}
	}
}

type outcome[T any] struct {
	value T
	err   error
}

type task[In, Out any] struct {
	input In
	done  chan outcome[Out]
}

// Map applies work to each input on every core, and yields the results in the order of the inputs.
// The first error, of the inputs, the work or the context, is the last thing that it yields. At most ahead
// results wait. When the loop over it ends, the work that is under way is cancelled and waited for.
func Map[In, Out any](ctx context.Context, inputs iter.Seq2[In, error], ahead int,
	work func(context.Context, In) (Out, error),
) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		tasks := make(chan task[In, Out])
		inOrder := make(chan chan outcome[Out], ahead)
		stop := make(chan struct{})
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()
		defer close(stop)

		for range runtime.GOMAXPROCS(0) {
			workers.Go(func() {
				for {
					select {
					case t := <-tasks:
						value, err := work(ctx, t.input)
						t.done <- outcome[Out]{value: value, err: err}
					case <-stop:
						return
					}
				}
			})
		}
		go handOut(inputs, tasks, inOrder, stop) // not waited for, since it may be stuck on a pipe
		for {
			o, more := next(ctx, inOrder)
			if !more || !yield(o.value, o.err) || o.err != nil {
				return
			}
		}
	}
}

func next[Out any](ctx context.Context, inOrder <-chan chan outcome[Out]) (o outcome[Out], more bool) {
	select {
	case <-ctx.Done():
		return outcome[Out]{err: context.Cause(ctx)}, true
	case done, open := <-inOrder:
		if !open {
			return o, false
		}
		return <-done, true
	}
}

func handOut[In, Out any](inputs iter.Seq2[In, error], tasks chan<- task[In, Out],
	inOrder chan<- chan outcome[Out], stop <-chan struct{},
) {
	defer close(inOrder)
	for input, err := range inputs {
		t := task[In, Out]{input: input, done: make(chan outcome[Out], 1)}
		if !send(inOrder, t.done, stop) {
			return
		}
		if err != nil {
			t.done <- outcome[Out]{err: err}
			return
		}
		if !send(tasks, t, stop) {
			return
		}
	}
}

func send[T any](to chan<- T, value T, stop <-chan struct{}) bool {
	select {
	case to <- value:
		return true
	case <-stop:
		return false
	}
}
