package process

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestHowAChildEnds(t *testing.T) {
	supervisor, dir := NewSupervisor(), t.TempDir()
	script := testkit.Write(t, dir, "no-shebang", "exit 7")
	testkit.Check(t, os.Chmod(script, 0o700))
	for _, c := range []struct {
		args    []string
		timeout time.Duration
		code    int
		reason  crawl.Reason
	}{
		{args: []string{"true"}},
		{args: []string{script}, code: 7, reason: crawl.ReasonExit},
		{args: []string{"sh", "-c", "kill -USR1 $$"}, code: exitSignalBase + int(syscall.SIGUSR1), reason: crawl.ReasonSignal},
		{args: []string{"no-such-scraper"}, code: exitNotFound, reason: crawl.ReasonNotStarted},
		{args: []string{testkit.Write(t, dir, "data", "")}, code: ExitNotExecutable, reason: crawl.ReasonNotStarted},
		{args: []string{"sleep", "600"}, timeout: time.Millisecond, code: exitTimeout, reason: crawl.ReasonTimeout},
	} {
		exit := supervisor.Run(Command{
			Args: c.args, Env: os.Environ(), Timeout: c.timeout,
			Watch: func() io.Writer { return io.Discard }, Started: func(int) {},
		})
		testkit.Equal(t, []any{c.args, exit.Code, exit.Reason}, []any{c.args, c.code, c.reason})
	}
}

func TestOnlyARequestToStopEndsTheWorkBetweenChildren(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Supervisor{signals: make(chan os.Signal), ignored: func() []os.Signal { return []os.Signal{syscall.SIGHUP} }}
		ctx, done := s.Between(t.Context())
		for _, sig := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGHUP, syscall.SIGTERM} {
			testkit.Check(t, ctx.Err())
			s.signals <- sig
			synctest.Wait()
		}
		testkit.Contains(t, ctx.Err(), "canceled")
		done()
		testkit.Equal(t, s.StoppedBy, syscall.SIGTERM)
	})
}

func TestAGroupsSignalCountsForTheChildHoweverItExits(t *testing.T) {
	for _, toGroup := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			s := &Supervisor{signals: make(chan os.Signal, 1), ignored: func() []os.Signal { return nil }}
			c := &child{Supervisor: s, standby: startStandby(&output{}), exit: &Exit{Code: 5}}
			defer c.standby.dismiss(false)
			if toGroup {
				testkit.Check(t, syscall.Kill(c.standby.pid, syscall.SIGTERM))
			}
			time.AfterFunc(time.Millisecond, func() { s.signals <- syscall.SIGTERM })
			testkit.Equal(t, []any{c.verdict().Code, s.StoppedBy != 0}, []any{5, toGroup})
		})
	}
}

func TestALateSignalCutsOffOnlyAReaderThatIsStuck(t *testing.T) {
	for takes, finishes := range map[time.Duration]bool{linger: true, time.Minute: false} {
		synctest.Test(t, func(t *testing.T) {
			stopped, stop := context.WithCancel(t.Context())
			stop()
			o := &output{childEnded: testkit.Must(newPipe())}
			o.copying.Go(func() { time.Sleep(takes) })
			testkit.Equal(t, o.finish(stopped), finishes)
			o.copying.Wait()
		})
	}
}

func TestAFamilyHoldsTheGrandchildren(t *testing.T) {
	parent := exec.Command("sh", "-c", "cat; true")
	input, output := testkit.Must(parent.StdinPipe()), testkit.Must(parent.StdoutPipe())
	testkit.Check(t, parent.Start())
	testkit.Must(input.Write([]byte("x")))
	testkit.Must(output.Read(make([]byte, 1)))
	members := familyOf(parent.Process.Pid)
	living := members.living(0)
	testkit.Equal(t, []any{len(living), slices.Contains(living, parent.Process.Pid)}, []any{2, true})
	testkit.Check(t, input.Close())
	testkit.Check(t, parent.Wait())
	testkit.Equal(t, len(members.living(0)), 0)
}

type faultyWatcher struct{}

func (faultyWatcher) Write([]byte) (int, error) { panic("a fault of ours") }

func TestOutputPassesWhateverBecomesOfItsWatcherOrReader(t *testing.T) {
	read, write, err := os.Pipe()
	testkit.Check(t, err)
	defer write.Close()
	s := &stream{target: target{fd: int(write.Fd())}, watcher: faultyWatcher{}}
	testkit.Equal(t, []bool{s.pass([]byte("abc")), s.openLine.Load()}, []bool{true, true})
	passed := make([]byte, 3)
	testkit.Must(io.ReadFull(read, passed))
	testkit.Equal(t, string(passed), "abc")

	var watched bytes.Buffer
	s.watcher = &watched
	testkit.Check(t, read.Close())
	testkit.Equal(t, []any{s.pass([]byte("late\n")), s.cut.Load(), watched.String()}, []any{false, true, "late\n"})
}
