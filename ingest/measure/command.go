package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"crawlwatch/ingest/envfile"
	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/process"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// What a scraper and a feed_command are told of their run.
const (
	EnvRunID      = "CRAWLWATCH_RUN_ID"
	EnvSource     = "CRAWLWATCH_SOURCE"
	envStartedAt  = "CRAWLWATCH_STARTED_AT"
	envFinishedAt = "CRAWLWATCH_FINISHED_AT"
	envFeedURI    = "CRAWLWATCH_FEED_URI"
)

// Command runs a source's feed_command and profiles what it prints.
func Command(ctx context.Context, source *config.Source, run *crawl.Run, announced []logs.AnnouncedFeed) Place {
	const name, stampLayout = "from feed_command", "2006-01-02T15:04:05.000Z"
	output, err := feed.NewCapture()
	if err != nil {
		return Place{Err: fmt.Errorf("feed_command: %w", err)}
	}
	defer output.Close()
	variables := []string{
		EnvRunID + "=" + run.KnownAs(), EnvSource + "=" + run.Source,
		envStartedAt + "=" + run.StartedAt.UTC().Format(stampLayout),
		envFinishedAt + "=" + cmp.Or(run.FinishedAt, crawl.Now()).UTC().Format(stampLayout),
		envFeedURI + "=" + strings.Join(addresses(announced), "\n"),
	}
	err = execute(ctx, source, variables, output)
	_, lost := output.Content()
	if err != nil && lost == nil { // otherwise the loss is why it failed
		return Place{Err: fmt.Errorf("feed_command: %w", secret.Error(err))}
	}
	place := Printed(ctx, source, name, output)
	place.Reading.Origin, place.Fallback.Origin = "feed_command", "feed_command"
	if place.Unwritten {
		place.Notes = []string{"feed_command printed nothing"}
	}
	return place
}

// addresses prefers the remote feeds, since a local one needs no command.
func addresses(announced []logs.AnnouncedFeed) []string {
	var remote, local []string
	for _, one := range announced {
		path := localPath(one)
		if path == "" {
			remote = append(remote, one.URI)
			continue
		}
		path, err := filepath.Abs(path) // the command may run in another folder
		if err == nil {
			local = append(local, path)
		}
	}
	if len(remote) > 0 {
		return remote
	}
	return local
}

func execute(ctx context.Context, source *config.Source, variables []string, output *feed.Capture) error {
	// lingerLimit is how long a process that the command left behind may hold its output open.
	const lingerLimit = time.Second
	fromFile, err := envfile.Read(source.EnvFile)
	if err != nil {
		return err
	}
	overdue := fmt.Errorf("it had not ended after %s; feed_timeout sets that limit", text.Span(source.CommandLimit()))
	ctx, cancel := context.WithTimeoutCause(ctx, source.CommandLimit(), overdue)
	defer cancel()
	secret.RegisterArguments(source.FeedCommand)
	command := exec.CommandContext(ctx, source.FeedCommand[0], source.FeedCommand[1:]...)
	command.Dir, err = source.Workdir.Path()
	if err != nil {
		return err
	}
	var complaints lastLines
	command.Env = slices.Concat(command.Environ(), fromFile, variables)
	command.Stdout, command.Stderr, command.WaitDelay = output, &complaints, lingerLimit
	// In a session of its own it cannot wait at a terminal for a password, and all of a pipeline can be ended.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	wait, err := process.StartHelper(command)
	if err == nil {
		err = wait()
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	case err != nil && complaints.String() != "":
		return fmt.Errorf("%w: %s", err, &complaints)
	}
	return err
}

// lastLines keeps the end of what a program says on its standard error.
type lastLines struct{ kept []byte }

func (l *lastLines) Write(chunk []byte) (int, error) {
	l.kept = append(l.kept, chunk...)
	l.kept = l.kept[max(0, len(l.kept)-crawl.MaxOutputBytes):]
	return len(chunk), nil
}

func (l *lastLines) String() string {
	const count, width = 2, 300
	lines := strings.FieldsFunc(secret.Scrub(string(l.kept)), func(r rune) bool { return r == '\n' || r == '\r' })
	last := strings.Join(lines[max(0, len(lines)-count):], " ")
	return text.Clip(strings.TrimSpace(text.Line(last)), width)
}
