package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/sqldb"
)

var databases = []string{"SQLite", "PostgreSQL"}

// site is a throwaway installation.
type site struct {
	bin, dir, db string
	env          []string
	// feedMembers is what profile prints for a small feed.
	feedMembers map[string]json.RawMessage
}

func (b *bench) site(database string) *site {
	s := &site{bin: b.bin, dir: must(os.MkdirTemp(b.root, "site"))}
	s.db = filepath.Join(s.dir, "ops.db")
	if database == "PostgreSQL" {
		if b.postgres == nil {
			b.postgres = must(rig.StartPostgres(true))
		}
		s.db = must(b.postgres.NewDatabase())
	}
	s.env = append(rig.Environment(b.bin, s.dir), "CRAWLWATCH_DB="+s.db)
	s.write("crawlwatch.toml", "")
	return s
}

func (s *site) write(name, content string) {
	check(os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600))
}

func (s *site) read(name string) string { return string(must(os.ReadFile(filepath.Join(s.dir, name)))) }

func (s *site) command(args ...string) *exec.Cmd {
	program := args[0]
	if strings.HasPrefix(program, "crawl-") {
		program = filepath.Join(s.bin, program)
	}
	command := exec.Command(program, args[1:]...)
	command.Dir, command.Env = s.dir, s.env
	return command
}

// try returns what a command printed and its exit code.
func (s *site) try(args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	command := s.command(args...)
	command.Stdout, command.Stderr = &out, &errs
	err := command.Run()
	if command.ProcessState == nil {
		check(err)
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func (s *site) output(args ...string) string {
	stdout, stderr, code := s.try(args...)
	expect(code == 0, "%v exited %d: %s", args, code, stderr)
	return stdout
}

func (s *site) timed(args ...string) time.Duration {
	began := time.Now()
	s.output(args...)
	return time.Since(began)
}

// measured asks GNU time for the memory, because a direct child's figure would include this process's.
func (s *site) measured(args ...string) (took time.Duration, mebibytes float64) {
	took = s.timed(append([]string{"time", "-o", "peak", "-f", "%M"}, args...)...)
	kibibytes := must(strconv.ParseFloat(strings.TrimSpace(s.read("peak")), 64))
	return took, kibibytes / 1024
}

func (s *site) peak(args ...string) float64 {
	_, mebibytes := s.measured(args...)
	return mebibytes
}

// medians runs the contestants in turn, so that a busy moment slows them alike.
func medians(rounds int, contestants ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(contestants))
	for range rounds {
		for i, run := range contestants {
			times[i] = append(times[i], run())
		}
	}
	middles := make([]time.Duration, len(times))
	for i := range times {
		slices.Sort(times[i])
		middles[i] = times[i][rounds/2].Round(10 * time.Microsecond)
	}
	return middles
}

func (s *site) timer(args ...string) func() time.Duration {
	return func() time.Duration { return s.timed(args...) }
}

// gauge is a timer that also leaves the peak memory of its latest round.
func (s *site) gauge(mebibytes *float64, args ...string) func() time.Duration {
	return func() (took time.Duration) {
		took, *mebibytes = s.measured(args...)
		return took
	}
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

// server is a running program that listens.
type server struct {
	*exec.Cmd
	url string
}

func (s *site) serve(listenFlag string, args ...string) server {
	address := must(rig.FreeAddress())
	command := s.command(append(args, listenFlag+"="+address)...)
	check(command.Start())
	check(rig.AwaitListener(address))
	return server{Cmd: command, url: "http://" + address}
}

func (s server) stop() {
	_ = s.Process.Signal(syscall.SIGTERM) // it may have been killed
	_ = s.Wait()
}

func (s server) peakMebibytes() (kibibytes float64) {
	_, line, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid)))), "VmHWM:")
	must(fmt.Sscan(line, &kibibytes))
	return kibibytes / 1024
}

func (s *site) sql(statements ...string) {
	db := must(sqldb.Open(s.db, false))
	defer db.Close()
	for _, statement := range statements {
		must(db.ExecContext(context.Background(), statement))
	}
}

func (s *site) value(query string) (text string) {
	db := must(sqldb.Open(s.db, false))
	defer db.Close()
	check(db.QueryRowContext(context.Background(), query).Scan(&text))
	return text
}
