// Package parallel spreads work over the cores, and keeps its order.
package parallel

import (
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

// Map applies work to each input on every core, and yields the results in the order of the inputs.
// It keeps at most ahead results waiting. No work is under way once the loop over it has ended.
func Map[In, Out any](inputs iter.Seq[In], ahead int, work func(In) Out) iter.Seq[Out] {
	type task struct {
		input  In
		result chan Out
	}
	return func(yield func(Out) bool) {
		tasks := make(chan task)
		inOrder := make(chan chan Out, ahead)
		stop := make(chan struct{})
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(stop)

		for range runtime.GOMAXPROCS(0) {
			workers.Go(func() {
				for {
					select {
					case t := <-tasks:
						t.result <- work(t.input)
					case <-stop:
						return
					}
				}
			})
		}
		// This one is not waited for, since it may be stuck on an input such as a pipe.
		go func() {
			defer close(inOrder)
			for input := range inputs {
				t := task{input: input, result: make(chan Out, 1)}
				if !send(inOrder, t.result, stop) || !send(tasks, t, stop) {
					return
				}
			}
		}()
		for result := range inOrder {
			if !yield(<-result) {
				return
			}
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
