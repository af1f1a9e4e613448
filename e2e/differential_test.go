package e2e

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"crawlwatch/internal/testkit"
)

// A scraper is a bash script. The file pid names the process that its caller started, and
// the file ended appears once the caller has moved on.
type scraper struct {
	script string
	caller string // what the calling shell does first
}

const (
	afterTheEnd = "until [ -e ended ]; do sleep 0.02; done"
	idle        = "while :; do sleep 0.02; done"
	showIgnores = "grep SigIgn /proc/self/status >ignores; exec cat ignores"
	// bash tells a trapped Ctrl-C from a fatal one only if the signal interrupts its wait, and the exit comes after that.
	callerWaits = `until grep -q "^State:.S" /proc/$CALLER/status; do :; done`
)

var scrapers = map[string]scraper{
	"silent":                  {script: "exit 0"},
	"fails":                   {script: "echo out; echo err >&2; exit 3"},
	"much output":             {script: "seq 3000 >&2; exec seq 100000"},
	"binary, no line end":     {script: `printf 'a\0\377\r\033[1m'`},
	"sorts at its end":        {script: "exec > >(sort -n); seq 3000 -1 1"},
	"late output":             {script: "echo early; (" + afterTheEnd + "; seq 50000; echo late >&2) &"},
	"a daemon that writes":    {script: "setsid -f sh -c '" + afterTheEnd + "; echo daemon'"},
	"a daemon that is silent": {script: "echo main; setsid -f sh -c '" + afterTheEnd + "' >/dev/null 2>&1"},
	"dies of KILL":            {script: "echo before; kill -KILL $$"},
	"dies of SEGV":            {script: "echo before; kill -SEGV $$"},
	"is sent TERM":            {script: "echo before; kill -TERM $(<pid); " + idle},
	"is sent ABRT":            {script: "echo before; kill -ABRT $(<pid); " + idle},
	"traps TERM":              {script: "trap 'echo bye; exit 0' TERM; kill -TERM $(<pid); " + idle},
	"traps USR2":              {script: "trap 'echo got it; exit 4' USR2; kill -USR2 $(<pid); " + idle},
	"dies of Ctrl-C":          {script: "echo before; kill -INT 0; " + idle},
	"traps Ctrl-C":            {script: "trap '" + callerWaits + "; echo bye; exit 0' INT; " + callerWaits + "; kill -INT 0; " + idle},
	"inherits no ignore":      {script: showIgnores},
	"inherits some ignores":   {caller: "trap '' TERM USR1", script: showIgnores},
	"inherits every ignore":   {caller: "trap '' HUP INT PIPE TERM QUIT USR1 USR2 ALRM", script: showIgnores},
	"is sent what it ignores": {caller: "trap '' TERM QUIT", script: "kill -TERM $(<pid); kill -QUIT 0; echo alive"},
	"changes terminal modes":  {script: "stty raw -echo 2>/dev/null; seq 300"},
}

// A sink is where standard output goes.
type sink struct {
	// open returns the scraper's end, and ours if there is one to read.
	open func(s *site) (theirs, ours *os.File)
	// bare, if set, stands in for open in the run with no wrapper.
	bare     func(s *site) (theirs, ours *os.File)
	redirect string
	readSize int
	terminal bool
	full     bool
}

func openPipe(s *site) (theirs, ours *os.File) {
	ours, theirs, err := os.Pipe()
	check(s.t, err)
	return theirs, ours
}

func openFile(path string) func(*site) (*os.File, *os.File) {
	return func(s *site) (*os.File, *os.File) {
		path := strings.Replace(path, "~", s.dir, 1)
		return testkit.Must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)), nil
	}
}

// openNonBlocking makes its own pipe, because Go would make one of os.Pipe blocking again for the child.
func openNonBlocking(s *site) (theirs, ours *os.File) {
	var ends [2]int
	check(s.t, syscall.Pipe2(ends[:], syscall.O_CLOEXEC))
	theirs, ours = os.NewFile(uintptr(ends[1]), "theirs"), os.NewFile(uintptr(ends[0]), "ours")
	check(s.t, syscall.SetNonblock(ends[1], true))
	return theirs, ours
}

var sinks = map[string]sink{
	"file":         {open: openFile("~/stdout")},
	"pipe":         {open: openPipe},
	"pipe for all": {open: openPipe, redirect: "2>&1"},
	"slow reader":  {open: openPipe, readSize: 16},
	// Bare, most programs lose output here. Wrapped, it must be as if the pipe were an ordinary one.
	"non-blocking": {open: openNonBlocking, bare: openPipe, readSize: 16},
	"full disk":    {open: openFile("/dev/full"), full: true},
	"closed reader": {open: func(s *site) (*os.File, *os.File) {
		theirs, ours := openPipe(s)
		check(s.t, ours.Close())
		return theirs, nil
	}},
	"socket": {open: func(*site) (*os.File, *os.File) {
		ends := testkit.Must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0))
		return os.NewFile(uintptr(ends[0]), "theirs"), os.NewFile(uintptr(ends[1]), "ours")
	}},
	"terminal": {terminal: true, open: func(s *site) (*os.File, *os.File) {
		ours, theirs, err := pty.Open()
		check(s.t, err)
		return theirs, ours
	}},
}

// outcome is all that the world outside a scraper sees of it.
type outcome struct {
	Stdout, Stderr string
	// Status is the scraper's $?, and Modes the terminal's after it. Both are empty if the shell did not go on.
	Status, Modes string
	Shell         string // how the calling shell itself ended
}

// The caller keeps its session alive until descriptor 4 is closed. Descriptor 3 ends when all that it started has.
const callerScript = `ulimit -c 0; export CALLER=$$; %s
sh -c 'echo $$ >pid; exec "$@"' sh %s bash -c "$1" 2>stderr %s 4<&-
echo $? >status; stty -g >modes 2>/dev/null; : >ended; exec 3>&-; cat <&4`

func (s *site) observe(job scraper, to sink, wrapper string) outcome {
	open := to.open
	if wrapper == "" && to.bare != nil {
		open = to.bare
	}
	theirs, ours := open(s)
	alive, allEnded := openPipe(s)
	release, held := openPipe(s)
	p := s.command("bash -c", fmt.Sprintf(callerScript, job.caller, wrapper, to.redirect), "caller", job.script)
	p.Stdout, p.Stderr, p.ExtraFiles = theirs, nil, []*os.File{alive, held}
	if to.terminal {
		p.Stdin, p.SysProcAttr = theirs, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	}
	p.start()
	for _, file := range []*os.File{theirs, alive, held} {
		check(s.t, file.Close())
	}
	var stdout bytes.Buffer
	read := make(chan struct{})
	go func() {
		defer close(read)
		if ours != nil {
			// A terminal ends with an error.
			_, _ = io.CopyBuffer(struct{ io.Writer }{&stdout}, struct{ io.Reader }{ours}, make([]byte, cmp.Or(to.readSize, 4096)))
			_ = ours.Close()
		}
	}()
	testkit.Must(io.ReadAll(allEnded))
	check(s.t, allEnded.Close())
	check(s.t, release.Close())
	_ = p.Wait()
	<-read
	return outcome{
		Stdout: brief(stdout.String() + s.read("stdout")), Stderr: brief(s.read("stderr")),
		Status: strings.TrimSpace(s.read("status")), Modes: s.read("modes"), Shell: p.ProcessState.String(),
	}
}

func brief(text string) string {
	if len(text) < 1000 {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%d bytes, %x", len(text), sha256.Sum256([]byte(text)))
}

func TestWrappedIsTheSameAsBare(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "bash", "the package bash")
	testkit.Need(t, "setsid", "the package util-linux")
	for scraperName, job := range scrapers {
		for sinkName, to := range sinks {
			if testkit.Racing() && sinkName != "pipe" && sinkName != "terminal" {
				continue
			}
			t.Run(scraperName+"/"+sinkName, func(t *testing.T) {
				bare := newSite(t).observe(job, to, "")
				wrapped := siteOn(t, "").observe(job, to, "crawl-ingest run --quiet --source a --")
				if to.full {
					compareOnAFullDisk(t, bare, wrapped)
					return
				}
				equal(t, wrapped, bare)
			})
		}
	}
}

// A pipe cannot tell the scraper that the disk is full, so it is the wrapper that complains and fails.
func compareOnAFullDisk(t *testing.T, bare, wrapped outcome) {
	equal(t, wrapped.Shell, bare.Shell)
	if bare.Status == "0" && strings.Contains(wrapped.Stderr, "standard output was lost: no space left") {
		bare.Status = "1"
	}
	equal(t, wrapped.Status, bare.Status)
}

// Each of these is listed in docs/measuring.md, with its reason.
func TestTheDifferencesThatRemain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		job           scraper
		to            string
		bare, wrapped string
	}{
		"its output is a pipe":    {scraper{script: "test -t 1"}, "terminal", "0", "1"},
		"it cannot seek":          {scraper{script: "test -f /dev/stdout"}, "file", "0", "1"},
		"it has more variables":   {scraper{script: `test -z "$CRAWLWATCH_RUN_ID"`}, "pipe", "0", "1"},
		"its parent is another":   {scraper{script: "test $$ = $(<pid)"}, "pipe", "0", "1"},
		"a swallowed full disk":   {scraper{script: "echo lost; true"}, "full disk", "0", "1"},
		"a closed descriptor":     {scraper{caller: "exec >&-", script: "echo lost"}, "pipe", "1", "0"},
		"a rarely ignored signal": {scraper{caller: "trap '' ABRT", script: "kill -ABRT $$"}, "pipe", "0", "134"},
	} {
		t.Run(name, func(t *testing.T) {
			bare := newSite(t).observe(c.job, sinks[c.to], "")
			wrapped := siteOn(t, "").observe(c.job, sinks[c.to], "crawl-ingest run --quiet --source a --")
			equal(t, []string{bare.Status, wrapped.Status}, []string{c.bare, c.wrapped})
		})
	}
}
