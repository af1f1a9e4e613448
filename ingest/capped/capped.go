// Package capped does work in a child process under a cap on memory, so that no input can bring the program down.
package capped

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"syscall"
	"time"

	"crawlwatch/ingest/process"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

const (
	maxMemory = 1 << 30
	// childName is the name under which the program is started for the work.
	childName = "crawl-ingest (reading)"
	// exitMemory is that of a child which has reached the cap.
	exitMemory = 99
)

// ErrMemory says that the work reached the cap, or that the machine had less to give.
var ErrMemory = fmt.Errorf("reading it takes more memory than the limit of %s, or than there is", text.Bytes(maxMemory))

var served bool

type envelope[Request any] struct {
	Request Request
	Secrets []string
	Scratch string
}

// Call has a child answer a request, and ends it with the context. The child gets the files as File(0) and so on.
func Call[Answer, Request any](ctx context.Context, request Request, files []*os.File) (answer Answer, err error) {
	if !served {
		return answer, errors.New("internal error: this program does not call capped.Serve") // its child would begin anew, without end
	}
	child := exec.CommandContext(ctx, ownProgram())
	var output, complaints bytes.Buffer
	child.Args, child.ExtraFiles, child.Stdout, child.Stderr = []string{childName}, files, &output, &complaints
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a signal to the group is meant for the scraper
	// A child that is killed cannot remove its temporary files. Most need none, so the folder may be missing.
	scratch, _ := os.MkdirTemp("", "crawlwatch-")
	defer os.RemoveAll(scratch)
	var wait func() error
	input, err := child.StdinPipe()
	if err == nil {
		child.Cancel, child.WaitDelay = input.Close, time.Second // it then tidies up, even if we have gone
		wait, err = process.StartHelper(child)
	}
	if err == nil {
		_ = json.NewEncoder(input).Encode(envelope[Request]{request, secret.Registered(), scratch}) // Wait tells why not
		err = wait()
	}
	switch {
	case ctx.Err() != nil:
		return answer, context.Cause(ctx)
	case err != nil:
		return answer, causeOf(err, complaints.String())
	}
	return answer, json.Unmarshal(output.Bytes(), &answer)
}

// ownProgram prefers the link that still leads to this program after an upgrade has replaced its file.
func ownProgram() string {
	const link = "/proc/self/exe"
	if _, err := os.Stat(link); err == nil {
		return link
	}
	path, err := os.Executable()
	if err != nil {
		return os.Args[0]
	}
	return path
}

// starved matches how Go's runtime dies when it is refused memory. Its collector does not check, and so faults.
// A fault outside the runtime begins otherwise, with "panic" or "unexpected fault address".
var starved = text.Pattern(`out of memory|cannot allocate memory|pthread_create failed|^SIGSEGV: `)

func causeOf(err error, complaints string) error {
	exit, ended := errors.AsType[*exec.ExitError](err)
	if !ended {
		return fmt.Errorf("the process that reads it could not be started: %w", err)
	}
	complaint, _, _ := strings.Cut(complaints, "\ngoroutine ")
	status, _ := exit.Sys().(syscall.WaitStatus)
	if starved().MatchString(complaint) || exit.ExitCode() == exitMemory || status.Signal() == syscall.SIGKILL {
		return ErrMemory
	}
	return fmt.Errorf("the process that read it ended with %w, so it may be damaged: %s", err, text.Excerpt(text.Line(complaint)))
}

// File is one of those that a child was given.
func File(index int) *os.File {
	const first = 3
	return os.NewFile(uintptr(first+index), "its temporary copy")
}

// Serve answers the request and exits, if this process is such a child. Otherwise it does nothing.
func Serve[Answer, Request any](work func(Request) Answer) {
	served = true
	if os.Args[0] != childName {
		return
	}
	answers := os.Stdout
	os.Stdout = os.Stderr // a library may print
	var given envelope[Request]
	err := json.NewDecoder(os.Stdin).Decode(&given)
	if err == nil {
		given.prepare()
		err = json.NewEncoder(answers).Encode(work(given.Request))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (e *envelope[Request]) prepare() {
	for _, value := range e.Secrets {
		secret.Register(value)
	}
	if e.Scratch != "" {
		_ = os.Setenv("TMPDIR", e.Scratch) // the name is valid
	}
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // so that Linux takes this process before any scraper
	go keepToCap()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // it ends when the parent does
		_ = os.RemoveAll(e.Scratch)
		os.Exit(1)
	}()
}

// keepToCap asks the runtime, since no limit of the system's holds for Go's heap, or exists on macOS.
func keepToCap() {
	debug.SetMemoryLimit(maxMemory * 3 / 4) // garbage is not to count
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory {
			os.Exit(exitMemory)
		}
	}
}
