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
	// ownLine begins as a line of the scraper's own does. crashTrailer matches those with which a crash goes on.
	ownLine      = text.Pattern(`^(\w|\[\d|\{")`)
	crashTrailer = text.Pattern(`^(Node\.js v|goroutine |created by |exit status |make: |npm |Call log:|Stacktrace:|Backtrace:|` +
		`Require stack:|Message:|DETAIL:|HINT:|LINE \d|For more information|During handling|The above|[\w./*()\[\]]+\(.*\)$)`)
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
	crash, _ := findCrash(run.Output)
	// Of all errors, only a lack of memory ends in a signal.
	if crash != nil && (exited || crash.Kind == crawl.ErrorMemory) {
		run.Error = crash
	}
}

// endsInCrash is for a log that comes with no exit code, and so takes more than an error near its end.
// An error of several lines reads like a scraper that went on, so only a last line of the scraper's own is sure to be that.
func endsInCrash(output string) (crashed, sure bool) {
	crash, following := findCrash(strings.TrimRight(output, " \t\r\n"))
	isOwn := func(line string) bool { return ownLine().MatchString(line) && !crashTrailer().MatchString(line) }
	if !slices.ContainsFunc(following, isOwn) {
		return crash != nil, true
	}
	return false, isOwn(following[len(following)-1])
}

// findCrash returns the last error and the lines after it, unless the scraper logged on and so had survived it.
func findCrash(output string) (crash *crawl.Error, following []string) {
	const maxErrorLines = 40 // between Node's error and its first frame
	lines := strings.Split(strings.ReplaceAll(output, "\r", ""), "\n")
	last, inTraceback, ignored := -1, false, false
	for i, line := range lines {
		following := lines[i+1 : min(len(lines), i+1+maxErrorLines)]
		switch {
		case strings.HasPrefix(line, "Exception ignored "): // Python's, as it tidies up
			ignored = true
		case pythonFrame().MatchString(line):
			inTraceback = true
		case ignored && inTraceback && exceptionLine().MatchString(line):
			ignored, inTraceback = false, false
		case inTraceback && exceptionLine().MatchString(line), runtimeError().MatchString(line),
			nodeError().MatchString(line) && slices.ContainsFunc(following, nodeFrame().MatchString):
			last, inTraceback = i, false
		case readHeader([]byte(line)).level != noLevel:
			last, inTraceback = -1, false
		}
	}
	if last < 0 {
		return nil, nil
	}
	crash = errorIn(withDetail(lines[last], lines[last+1:]))
	crash.Fatal = true
	return crash, lines[last+1:]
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
