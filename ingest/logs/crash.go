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
	complaint = text.Pattern(`Error\b|Exception\b|ERROR|FATAL|WARN|(?i:^error\b|^fatal\b|level=error|^curl: \(|\bfailed\b)`)
	// uploading is how a stack trace shows that the scraper was sending its output, and not fetching a page.
	uploading = text.Pattern(`(?i)upload|boto|put_?object|\.put\(|['"]PUT['"]|\bs3[.-]|storage\.googleapis|\.blob\.core\.`)
	// errorDetail is a later line without which the error says little.
	errorDetail = text.Pattern(`^\s*(?:- )?(waiting for .*)|^\s+\[cause\]: (.*)`)
)

// NoteCrash gives a run the error with which its output ends, if it does.
func NoteCrash(run *crawl.Run) {
	exited, signalled := run.Reason == "" || run.Reason == crawl.ReasonExit, run.Reason == crawl.ReasonSignal
	noted := run.Error != nil && run.Error.Fatal
	if run.Status == crawl.Failed && !noted && (exited || signalled) {
		crash, _ := findCrash(run.Output)
		// Of all errors, only a lack of memory ends in a signal.
		if crash != nil && (exited || crash.Kind == crawl.ErrorMemory) {
			run.Error = crash
		}
	}
	mayBeEmpty := run.Status == crawl.OK && (run.Items == nil || *run.Items == 0)
	if run.Error == nil && exited && (run.Status == crawl.Failed || mayBeEmpty) {
		run.Error = lastComplaint(run.Output, run.Status == crawl.Failed)
	}
}

// lastComplaint finds an error of a known kind that a scraper caught and printed shortly before its end.
func lastComplaint(output string, failed bool) *crawl.Error {
	const lastLines, fatalLines = 10, 3
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for back := 1; back <= min(lastLines, len(lines)); back++ {
		line := lines[len(lines)-back]
		if !complaint().MatchString(line) {
			continue
		}
		if found := errorIn(line); found.Kind != crawl.ErrorException {
			found.Fatal = failed && back <= fatalLines
			return found
		}
	}
	return nil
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
	isOfTrace := func(line string) bool { return strings.HasPrefix(line, "  ") || line == lines[last] }
	trace := lines[max(0, last-maxErrorLines):min(len(lines), last+maxErrorLines)]
	isOfRequest := crash.Kind == crawl.ErrorStatus || isNetwork(crash.Kind) && crash.Kind != crawl.ErrorProxy
	if isOfRequest && slices.ContainsFunc(trace, func(line string) bool { return isOfTrace(line) && uploading().MatchString(line) }) {
		crash.Kind, crash.Status, crash.Unplaced = crawl.ErrorException, 0, false
	}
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
