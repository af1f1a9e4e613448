package report

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/text"
)

// A server judges the latest run that has reached it. Only the job's own host can tell that there is a later one.

// UnwitnessedAge is how old a run may be, unless the user says, on a host where an unsent one would leave no trace.
const UnwitnessedAge = 10 * time.Minute

// Unsent is what a host knows of the runs that a server may lack.
type Unsent struct {
	// witness says that a wrapper on this host has had a spool to write to.
	witness    bool
	runs       map[string][]crawl.Run
	unreadable []spool.UnreadableFile
}

// ReadUnsent looks in the spool for the runs of a source or a pattern. It writes nothing.
func ReadUnsent(stateDir, name string) (unsent Unsent, err error) {
	if _, missing := os.Stat(spool.Dir(stateDir)); missing == nil {
		err = unsent.read(stateDir, name)
	}
	if err != nil {
		return unsent, unreadableSpool(err)
	}
	return unsent, nil
}

func (u *Unsent) read(stateDir, name string) (err error) {
	const mayWrite = 2
	u.witness, u.runs = syscall.Access(spool.Dir(stateDir), mayWrite) == nil, map[string][]crawl.Run{}
	var names []string
	if config.IsPattern(name) {
		names, err = spool.Sources(stateDir)
	}
	for _, source := range append(names, name) {
		if err == nil && text.Matches(name, source) {
			var glimpse spool.Glimpse
			glimpse, err = spool.Peek(stateDir, source)
			u.unreadable = glimpse.Unreadable
			if len(glimpse.Runs) > 0 {
				u.runs[source] = glimpse.Runs
			}
		}
	}
	return err
}

// Amend holds back whatever a server has passed that may not be the latest run. Within is what the server was given.
func (u *Unsent) Amend(answer GateAnswer, within time.Duration, now time.Time) GateAnswer {
	if answer.Sources == nil {
		return u.amendOne(answer, within, now)
	}
	sources := slices.Clone(answer.Sources)
	for name := range u.runs {
		if !slices.ContainsFunc(answer.Sources, func(known GateAnswer) bool { return known.Source == name }) {
			sources = append(sources, answerOf(name, outcomeNoRun, "It has no run."))
		}
	}
	for i := range sources {
		sources[i] = u.amendOne(sources[i], within, now)
	}
	slices.SortFunc(sources, func(a, b GateAnswer) int { return strings.Compare(a.Source, b.Source) })
	return sumUp(answer.Source, sources)
}

func (u *Unsent) amendOne(answer GateAnswer, within time.Duration, now time.Time) GateAnswer {
	held, why := newerInSpool(spool.Glimpse{Runs: u.runs[answer.Source], Unreadable: u.unreadable}, answer.RunAt)
	if held != "" {
		return answerOf(answer.Source, held, secret.Scrub(why))
	}
	if age := now.Sub(answer.RunAt); answer.Good && !u.witness && within == 0 && age > UnwitnessedAge {
		answer.Good, answer.Outcome = false, outcomeTooOld
		answer.Message = fmt.Sprintf("The server's latest run, %s, ended %s ago. This host has no spool to show whether "+
			"a later one went unsent, so the limit is %s; set another with --within.", *answer.RunID, text.Span(age), text.Span(UnwitnessedAge))
	}
	return answer
}

// IsAnswerFor reports whether what a server has sent is whole, and about what was asked.
func (a *GateAnswer) IsAnswerFor(name string) bool {
	if a.Source != name || a.Outcome == "" || a.Good != (a.Outcome == outcomeGood) {
		return false
	}
	if a.Sources == nil {
		return !a.Good || a.RunID != nil && !a.RunAt.IsZero()
	}
	return config.IsPattern(name) && !slices.ContainsFunc(a.Sources, func(source GateAnswer) bool {
		return !text.Matches(name, source.Source) || !source.IsAnswerFor(source.Source)
	})
}

// AwaitsRun reports whether all that holds the answer back would be mended by a run that is on its way.
func (a *GateAnswer) AwaitsRun() bool {
	if len(a.Sources) > 0 {
		return !a.Good && !slices.ContainsFunc(a.Sources, func(source GateAnswer) bool { return !source.Good && !source.AwaitsRun() })
	}
	return slices.Contains([]outcome{outcomeNoRun, outcomeRunning, outcomeTooOld, outcomeIncomplete}, a.Outcome)
}

// NameNoOthers drops the hint at a like name, for a caller who may not know of other sources.
func (a *GateAnswer) NameNoOthers() {
	if a.Outcome == outcomeNoRun && a.Sources == nil {
		a.Message = "It has no run, or is retired."
	}
}
