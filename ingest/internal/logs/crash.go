package logs

import (
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

var (
	pythonFrame = text.Pattern(`^  File ".*", line \d|Traceback \(most recent call last\)`)
	// nodeError also matches Playwright's, which begin with the method: "locator.click: Timeout".
	nodeError = text.Pattern(`^[\w.]*(Error|Exception)( \[\w+\])?(: |$)|^[a-z]\w*\.[\w$]+: `)
	nodeFrame = text.Pattern(`^\s+at \S`)
	// runtimeError is how Go and Node's engine end a program.
	runtimeError = text.Pattern(`^(panic|fatal error): |^FATAL ERROR: .* out of memory`)
	// errorDetail is a later line without which the error says little.
	errorDetail = text.Pattern(`^\s*(?:- )?(waiting for .*)|^\s+\[cause\]: (.*)`)
)

// NoteCrash gives a failed run the error that ended it, if its output ends with one.
func NoteCrash(run *crawl.Run) {
	exited, signalled := run.Reason == "" || run.Reason == crawl.ReasonExit, run.Reason == crawl.ReasonSignal
	noted := run.Error != nil && run.Error.Fatal
	if run.Status != crawl.Failed || noted || !exited && !signalled {
		return
	}
	crash := findCrash(strings.Split(strings.ReplaceAll(run.Output, "\r", ""), "\n"))
	// Of all errors, only a lack of memory ends in a signal.
	if crash != nil && (exited || crash.Kind == crawl.ErrorMemory) {
		run.Error = crash
	}
}

// findCrash returns the last error, unless the scraper logged on after it and so had survived it.
func findCrash(lines []string) *crawl.Error {
	const maxErrorLines = 40 // between Node's error and its first frame
	last, inTraceback := -1, false
	for i, line := range lines {
		following := lines[i+1 : min(len(lines), i+1+maxErrorLines)]
		switch {
		case pythonFrame().MatchString(line):
			inTraceback = true
		case inTraceback && exceptionLine().MatchString(line), runtimeError().MatchString(line),
			nodeError().MatchString(line) && slices.ContainsFunc(following, nodeFrame().MatchString):
			last, inTraceback = i, false
		case readHeader([]byte(line)).level != noLevel:
			last, inTraceback = -1, false
		}
	}
	if last < 0 {
		return nil
	}
	crash := errorIn(withDetail(lines[last], lines[last+1:]))
	crash.Fatal = true
	return crash
}

func withDetail(line string, following []string) string {
	for _, later := range following {
		groups := errorDetail().FindStringSubmatch(later)
		if groups != nil {
			return line + " (" + strings.TrimSpace(strings.Join(groups[1:], "")) + ")"
		}
	}
	return line
}
