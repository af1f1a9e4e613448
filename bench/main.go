// Command bench measures the built programs beside the tools that people would otherwise use, and drills their faults.
//
//	go run ./bench [-short] [-seed N] profile wrapper pass postgres-pass fleet readers pages gate history ingest faults
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"crawlwatch/internal/rig"
)

var suites = map[string]func(*bench){
	"profile": (*bench).profile, "wrapper": (*bench).wrapper, "pass": (*bench).pass, "postgres-pass": (*bench).postgresPass,
	"fleet": (*bench).fleet, "history": (*bench).history, "ingest": (*bench).ingest, "faults": (*bench).faults,
	"gate": (*bench).gate, "pages": (*bench).pages, "readers": (*bench).readers,
}

type bench struct {
	root, bin string
	short     bool
	seed      uint64
	postgres  *rig.Postgres
}

func main() {
	b := &bench{}
	flag.BoolVar(&b.short, "short", false, "small sizes: a check that the suite works, not a measurement")
	flag.Uint64Var(&b.seed, "seed", 1, "for the fault drills")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() == 0 || slices.ContainsFunc(flag.Args(), func(name string) bool { return suites[name] == nil }) {
		log.Fatalf("name one or more of %v", slices.Sorted(maps.Keys(suites)))
	}
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// failure ends a suite from any depth, since a measurement that went wrong has no result to return.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(holds bool, format string, args ...any) {
	if !holds {
		check(fmt.Errorf(format, args...))
	}
}

func (b *bench) run(names []string) (err error) {
	defer func() {
		fault := recover()
		if b.postgres != nil {
			err = b.postgres.Remove()
		}
		err = errors.Join(err, os.RemoveAll(b.root))
		failed, isFailure := fault.(failure)
		if isFailure {
			err = errors.Join(failed.error, err)
		} else if fault != nil {
			panic(fault)
		}
	}()
	b.root = must(os.MkdirTemp("", "crawlwatch-bench-"))
	b.bin = must(os.MkdirTemp(b.root, "bin"))
	check(rig.Build(b.bin))
	for _, name := range names {
		fmt.Println("##", name)
		suites[name](b)
	}
	return nil
}

// size picks the full size or the short one.
func (b *bench) size(full, short int) int {
	if b.short {
		return short
	}
	return full
}

func report(format string, args ...any) { fmt.Printf(format+"\n", args...) }
