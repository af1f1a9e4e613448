package rules

import (
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/tracker"
)

const failedName = "failed"

var failed = rule{
	name: failedName, severity: finding.Critical, onRun: judgeFailed,
	advice: "Read the run's output with crawl-checker show.",
}

const unfinishedAdvice = "See whether the job crashes or hangs, and whether it reports its end as well as its start."

func judgeFailed(v runView) []tracker.Verdict {
	run := v.run
	if run.Status == crawl.OK {
		message := "The latest run succeeded"
		if parts := len(v.batch.Parts); parts > 1 {
			message = fmt.Sprintf("All %d parts of the latest crawl succeeded", parts)
		}
		return []tracker.Verdict{{Outcome: tracker.Pass, Message: message}}
	}
	result := tracker.Verdict{Outcome: tracker.Fail, Title: "runs are failing"}
	what := "failed"
	switch run.Reason {
	case crawl.ReasonKilled:
		result.Title, what = "run was killed", "was killed: its wrapper died without closing it"
		result.Advice = "Look for an out-of-memory kill, a reboot or a kill -9 on its host."
		result.Shared = incident.OnHost(run.Host)
	case crawl.ReasonStopped:
		result.Title, what = "run was stopped", "was stopped by stop_on or crawl-checker stop"
	case crawl.ReasonTimeout:
		result.Title, what = "run timed out", "was stopped at its timeout"
	case crawl.ReasonSignal:
		what = "was ended by a signal"
	case crawl.ReasonInterrupted:
		result.Title, what = "run was interrupted", "was interrupted before it had finished its work"
	case crawl.ReasonNotStarted:
		result.Title, what = "command cannot start", "could not start its command"
		result.Advice = "Check the command's path and permissions for the user that runs it."
	case crawl.ReasonOutputLost:
		what = "could not write or store all of its output"
		result.Conclusive = run.Items != nil // what was left has been counted
	case crawl.ReasonNotKept:
		result.Title, what = "run was not recorded", "could be neither stored nor spooled, so its outcome is unknown"
		result.Advice, result.Conclusive = "Check the disk and the limit on file sizes on its host. Its own log has its figures.", true
	case crawl.ReasonUnfinished:
		result.Title, what = "runs start and never finish", "started and never reported its end"
		result.Advice = unfinishedAdvice
	case crawl.ReasonExit:
	}
	if run.ExitCode != nil {
		what += fmt.Sprintf(" (exit code %d)", *run.ExitCode)
	}
	if len(run.Attempts) > 1 {
		what += fmt.Sprintf(" after %d attempts", len(run.Attempts))
	}
	inARow := v.memory.Trackers.Peek(failedName, "").Failures + 1
	result.Value = new(float64(inARow))
	switch isBatch := len(v.batch.Parts) > 1; {
	case isBatch && inARow > 1:
		result.Message = fmt.Sprintf("%d crawls in a row have failed; in the latest, %s %s", inARow, v.failedParts(), what)
	case isBatch:
		result.Message = fmt.Sprintf("In the latest crawl, %s %s", v.failedParts(), what)
	case inARow > 1:
		result.Message = fmt.Sprintf("%d runs in a row have failed; the latest %s", inARow, what)
	default:
		result.Message = "The latest run " + what
	}
	v.inquiry.ExplainLoss(&result, 1)
	return []tracker.Verdict{result}
}
