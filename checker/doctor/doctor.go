// Package doctor finds the mistakes in a set-up that leave the monitor blind.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/deadman"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// Mistake is something in the set-up that leaves the monitor blind.
type Mistake struct {
	Check   string `json:"check"`
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

type examination struct {
	*report.Fleet
	mistakes []Mistake
}

func (e *examination) found(check, remedy, format string, args ...any) {
	e.mistakes = append(e.mistakes, Mistake{Check: check, Problem: secret.Scrub(fmt.Sprintf(format, args...)), Remedy: remedy})
}

// Examine looks at the installation as this process's environment shows it. It sends nothing.
func Examine(ctx context.Context, f *report.Fleet, scraperUser string, environmentErr error) []Mistake {
	e := &examination{Fleet: f, mistakes: []Mistake{}}
	e.examineAlerting()
	if environmentErr != nil && len(e.mistakes) > 0 {
		e.mistakes = nil // the file may well hold what seems to be missing
		e.found("channel", "Run doctor as root, or let the checker's user read the file: chgrp crawlwatch and chmod 640.",
			"The channels and the dead-man URL were not checked, because %v.", environmentErr)
	}
	e.examineSpool()
	opened, closeDB, err := f.Open(ctx)
	if err == nil {
		defer closeDB()
		e.Fleet = opened
		err = e.examineSources(ctx)
	}
	if err != nil {
		e.found("database", "Check the path or URL, and this user's rights to it.", "The database cannot be read: %v.", err)
	}
	if !sqldb.IsPostgres(f.Setup.Database) {
		e.examineFiles(scraperUser)
	}
	return e.mistakes
}

// Unusable names each channel and dead-man URL that cannot be opened in this process's environment.
func Unusable(cfg *config.Config) error {
	_, deadManErr := deadman.Open(&cfg.Checker)
	_, err := channel.OpenAll(cfg, io.Discard)
	return errors.Join(deadManErr, err)
}

func (e *examination) examineAlerting() {
	cfg := e.Setup.Config
	if err := Unusable(cfg); err != nil {
		e.found("channel", "Set it in the checker's environment, and run doctor in that environment.",
			"A channel or the dead-man URL cannot be used: %v.", err)
	}
	if !slices.ContainsFunc(e.Channels(), func(c *config.Channel) bool { return c.Type != "stdout" }) {
		e.found("channel", "Set ALERT_WEBHOOK_URL, or add a [channels.NAME] table; then run crawl-checker test-alert.",
			"There is no alert channel, so alerts are only printed.")
	}
	deadMen := cfg.Checker.DeadManURLs()
	if len(deadMen) == 0 {
		e.found("dead_man", "Make a check at a service such as Healthchecks, "+
			"and set CHECKER_HEARTBEAT_URL or checker.heartbeat_url to its URL.",
			"There is no dead-man URL, so no one will notice if the checker stops.")
	}
	others := map[string]config.Value{
		"HEARTBEAT_URL": config.FromEnvironment("HEARTBEAT_URL"), "[defaults]": cfg.Defaults.HeartbeatURL,
	}
	for name, source := range cfg.Sources {
		others["the source "+name] = source.HeartbeatURL
	}
	for _, pattern := range cfg.SourcePatterns {
		others["the sources "+pattern] = cfg.Source(pattern).HeartbeatURL
	}
	for _, owner := range slices.Sorted(maps.Keys(others)) {
		theirs, _ := others[owner].Secret() // one that is unset here cannot be compared
		if theirs != "" && slices.ContainsFunc(deadMen, func(value config.Value) bool {
			ours, _ := value.Secret()
			return strings.TrimRight(ours, "/") == strings.TrimRight(theirs, "/")
		}) {
			e.found("dead_man", "Give the checker a dead-man URL of its own.",
				"The checker's dead-man URL is shared with %s, so a live scraper would hide a dead checker.", owner)
			break
		}
	}
}

func (e *examination) examineSpool() {
	entries, damaged, err := spool.Files(e.Setup.StateDir)
	if err != nil {
		e.found("spool", "Give this user access to the state folder.", "The spool cannot be read: %v.", err)
	}
	waiting := slices.DeleteFunc(entries, func(path string) bool { return !spool.Abandoned(path) })
	if len(waiting) > 0 {
		e.found("spool", "Run crawl-ingest flush, which says why.",
			"The spool is not draining: %s in %s.", text.Plural(len(waiting), "run"), spool.Dir(e.Setup.StateDir))
	}
	if len(damaged) > 0 {
		e.found("spool", "Look at the file, record the run if it matters, and delete it.",
			"The spool has set aside %s, such as %s.", text.Plural(len(damaged), "file"), damaged[0])
	}
}

func (e *examination) examineSources(ctx context.Context) error {
	status, err := e.Look(ctx, false)
	if err != nil {
		return err
	}
	if status.Overdue() {
		e.found("timer", "Enable it with systemctl enable --now crawl-checker.timer, "+
			"or add crawl-checker check to cron; then read its log.",
			"The checker's timer is not running, or its passes fail. %s", status.CheckerHealth())
	}
	if len(status.Sources) == 0 {
		e.found("sources", "Wrap a scraper with crawl-ingest run, as the same user or with the same CRAWLWATCH_DB.",
			"%v", e.NothingToWatch())
	}
	for _, fault := range status.Faults {
		if fault.Rule != "spool" {
			e.found(fault.Rule, fault.Advice, "%s: %s", fault.Title, fault.Message)
		}
	}
	e.examineSight(status)
	var unlisted []string
	for _, source := range status.Sources {
		if e.Setup.Config.Source(source.Name) == e.Setup.Config.Defaults {
			unlisted = append(unlisted, source.Name)
		}
	}
	err = e.examinePatterns(ctx, unlisted)
	for _, source := range status.Sources {
		if source.State.Last.ID != "" {
			err = errors.Join(err, e.examineFields(ctx, source.Name))
			continue
		}
		twin := nearTwin(source.Name, unlisted)
		if twin != "" && e.Setup.Config.Sources[source.Name] != nil {
			e.found("sources", "Make the name in the config and the one after --source the same.",
				"The source %q is configured but has never reported, while %q reports and is not configured.",
				source.Name, twin)
		}
	}
	return err
}

// examinePatterns finds those that seem mistyped. No alert would, since a pattern with no runs is not stale.
func (e *examination) examinePatterns(ctx context.Context, unlisted []string) error {
	names, err := e.SourceNames(ctx)
	if err != nil {
		return err
	}
	for _, pattern := range e.Setup.Config.SourcePatterns {
		if slices.ContainsFunc(names, config.Patterns{pattern}.Match) {
			continue
		}
		stem, _, _ := strings.Cut(pattern, "*")
		twin := slices.IndexFunc(unlisted, func(name string) bool {
			return nearTwin(stem, []string{name[:min(len(name), len(stem))]}) != ""
		})
		if twin >= 0 {
			e.found("sources", "Make the pattern in the config match the name after --source.",
				"The pattern %q matches no source, while %q reports and is not configured.", pattern, unlisted[twin])
		}
	}
	return nil
}

// examineSight finds the sources whose data no rule can see. Those that share a reason are one problem.
func (e *examination) examineSight(status *report.Report) {
	const named = 10
	var reasons []rules.Unchecked
	sources := map[rules.Unchecked][]string{}
	for _, source := range status.Sources {
		unchecked := source.Unchecked
		for _, problem := range source.Problems() {
			if problem.Rule == "blind" || problem.Rule == "probe" {
				reason := problem.Title + ". " + strings.TrimSuffix(problem.Message, ".")
				unchecked = &rules.Unchecked{Reason: reason, Remedy: problem.Advice}
				break
			}
		}
		if unchecked == nil {
			continue
		}
		if sources[*unchecked] == nil {
			reasons = append(reasons, *unchecked)
		}
		sources[*unchecked] = append(sources[*unchecked], source.Name)
	}
	for _, unchecked := range reasons {
		names := sources[unchecked]
		if len(names) > named {
			names = append(names[:named], "and "+text.Number(len(names)-named)+" more")
		}
		e.found("data", unchecked.Remedy, "%s: %s.", strings.Join(names, ", "), unchecked.Reason)
	}
}

func nearTwin(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	nearest := config.Nearest(name, candidates)
	// A typo is one edit, and one more for every few letters.
	const lettersPerEdit, mostEdits = 4, 3
	edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(nearest))
	if edits > min(1+len(name)/lettersPerEdit, mostEdits) {
		return ""
	}
	return nearest
}

func (e *examination) examineFields(ctx context.Context, name string) error {
	source := e.Setup.Config.Source(name)
	if !slices.Contains(source.Rules.Own, "max_null_share") {
		return nil
	}
	const latestRuns = 30
	runs, err := e.DB.Runs(ctx, name, latestRuns)
	reported := map[string]int64{}
	for _, run := range runs {
		if run.Origins[crawl.FigureNulls] == crawl.OriginEvents {
			return err // such a scraper names a field only when it is missing
		}
		maps.Copy(reported, run.Nulls)
	}
	for _, field := range slices.Sorted(maps.Keys(source.Rules.MaxNullShare)) {
		_, inherited := e.Setup.Config.Defaults.Rules.MaxNullShare[field]
		_, seen := reported[field]
		if seen || inherited || field == rules.Any {
			continue
		}
		remedy := "Give the source a feed or a table, so that its fields are counted."
		if len(reported) > 0 {
			nearest := config.Nearest(field, slices.Sorted(maps.Keys(reported)))
			remedy = fmt.Sprintf("Correct the name in max_null_share; the nearest field is %q.", nearest)
		}
		e.found("fields", remedy, "The source %q watches the field %q, which none of its latest runs has.", name, field)
	}
	return err
}
