package main

import (
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func onTerminal() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

func newBar(total int64, doing string, unit progressbar.Option) *progressbar.ProgressBar {
	const redrawEvery = 100 * time.Millisecond
	return progressbar.NewOptions64(total, unit,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(doing), progressbar.OptionThrottle(redrawEvery),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
}

// readingProgress is nil unless there is a terminal to draw on, and a file whose size is known.
func readingProgress(path, doing string) (progress io.Writer, finish func()) {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 || !onTerminal() {
		return nil, func() {}
	}
	bar := newBar(info.Size(), doing, progressbar.OptionShowBytes(true))
	return bar, func() { _ = bar.Finish() } // a bar that cannot be drawn is no failure
}

// countingProgress draws a bar on a terminal. Elsewhere it logs now and then, so a short job says nothing.
func countingProgress(log *slog.Logger, doing string) (progress func(done, total int), finish func()) {
	const logEvery = 5 * time.Second
	var bar *progressbar.ProgressBar
	drawn, logged := onTerminal(), time.Now()
	progress = func(done, total int) {
		if drawn && bar == nil {
			bar = newBar(int64(total), doing, progressbar.OptionShowCount())
		}
		if drawn {
			_ = bar.Set(done)
		} else if time.Since(logged) >= logEvery {
			log.Info(doing, "done", done, "of", total)
			logged = time.Now()
		}
	}
	return progress, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}
