package crawl

import (
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// Privacy says which of a scraper's text may be stored and shown.
type Privacy struct {
	Private, Ignore FieldPatterns
	// Names are the fields, phases and sinks that the settings spell out. They are the user's words, not the scraper's.
	Names []string
	// Unknown says that the settings could not be read, so any field may be private.
	Unknown bool
}

// Strict reports whether all text is withheld, apart from the values of fields that are known not to be private.
func (p Privacy) Strict() bool { return p.Unknown || len(p.Private) > 0 }

// Bare lists what any run may keep: nothing in it is the scraper's text. A field that is not listed here is private.
func (r *Run) Bare() Run {
	bare := Run{
		ID: r.ID, Source: r.Source, StartedAt: r.StartedAt, FinishedAt: r.FinishedAt, Status: r.Status,
		Excluded: r.Excluded, Marks: r.Marks, Placed: r.Placed, Pruned: r.Pruned, Requeued: r.Requeued,
		Figures: Figures{
			Items: r.Items, Errors: r.Errors, HTTP429: r.HTTP429, Requests: r.Requests, Dropped: r.Dropped,
			Statuses: r.Statuses, NetworkErrors: r.NetworkErrors,
		},
		Details: Details{
			Reason: r.Reason, ExitCode: r.ExitCode, Host: r.Host, Error: r.Error.Unquoted(),
			PeakMemory: r.PeakMemory, MemoryUnder: r.MemoryUnder, FirstItem: r.FirstItem,
			FeedCutOff: r.FeedCutOff, Profiled: r.Profiled, TableRead: r.TableRead, FiguresOnly: r.FiguresOnly,
			Presumed: r.Presumed, Past: r.Past, OnChange: r.OnChange,
			Slice: r.Slice, Reported: r.Reported, NoLinkFollowed: r.NoLinkFollowed,
		},
	}
	for _, attempt := range r.Attempts {
		if !slices.Contains(reasons, attempt.Reason) {
			attempt.Reason = ""
		}
		bare.Attempts = append(bare.Attempts, attempt)
	}
	for _, days := range r.Coverage {
		if days.Len() > 0 {
			bare.Coverage = append(bare.Coverage, days)
		}
	}
	return bare
}

// Withhold returns a run that is judged alike, without the text that may not be kept.
func (p Privacy) Withhold(run Run) Run {
	if !p.Strict() {
		return run
	}
	kept := run.Bare()
	kept.FiguresOnly = run.FiguresOnly || p.Unknown
	kept.Nulls, kept.Sinks = run.Nulls, renamed(run.Sinks, p.Name)
	kept.Work = p.Work(run.Work, run.Batch)
	if run.Batch != "" {
		kept.Batch = TagOf(run.Batch)
	}
	keepOwnWords(&run, &kept)
	if run.ItemsAt != nil { // a key on the way to the items may be data
		kept.ItemsAt = new(*run.ItemsAt)
		kept.ItemsAt.Key = TagOf(run.ItemsAt.Key)
	}

	private := p.Private
	if p.Unknown {
		private = FieldPatterns{"*"}
	}
	if run.Profile != nil && !p.Unknown && slices.Equal(run.Profile.Private, private) {
		kept.Profile, kept.Samples, kept.Examples = run.Profile, run.Samples, run.Examples
	} else if run.Profile != nil {
		// It was measured under other settings, so a private value may name an item or stand in a sample.
		kept.Profile = run.Profile.Without(private.Match)
		kept.Profile.Private = private
	}
	kept.RenameFields(func(field string) string { return p.fieldName(field, &run) })
	return kept
}

// WithholdBeat is Withhold for a heartbeat.
func (p Privacy) WithholdBeat(beat Heartbeat) Heartbeat {
	if p.Strict() {
		beat.Detail = ""
	}
	if beat.Phase != "" && !beat.Complete() && (p.Strict() || IsTagged(beat.Phase)) {
		beat.Phase = p.Name(beat.Phase)
	}
	return beat
}

// Name returns a name that the settings spell out, even from its tag, and the tag of any other.
func (p Privacy) Name(name string) string {
	known, found := p.known(name)
	if found {
		return known
	}
	return TagOf(name)
}

func (p Privacy) known(name string) (known string, found bool) {
	isIt := func(known string) bool { return known == name }
	if IsTagged(name) {
		isIt = func(known string) bool { return TagOf(known) == TagOf(name) }
	}
	i := slices.IndexFunc(p.Names, isIt)
	if i < 0 {
		return "", false
	}
	return p.Names[i], true
}

// fieldName puts a tag in place of the keys under a private field, since those may be data too.
// If any field may be private, so may a name that a single item has.
func (p Privacy) fieldName(field string, run *Run) string {
	known, found := p.known(field)
	if found {
		return known
	}
	top, _, _ := strings.Cut(field, ".")
	missing, counted := run.Nulls[top]
	if p.Unknown && counted && run.Items != nil && *run.Items-missing == 1 {
		return TagOf(field)
	}
	for end, c := range field {
		if c == '.' && (p.Unknown || p.Private.Match(field[:end])) {
			tag := "." + TagOf(field)
			return text.Clip(field[:end], MaxNameBytes-len(tag)) + tag
		}
	}
	return field
}

var endingTag = text.Pattern(`(?:^|\.)(~[0-9a-f]{6})$`)

// IsTagged reports whether a name ends in a tag.
func IsTagged(name string) bool { return strings.Contains(name, "~") && endingTag().MatchString(name) }

// TagOf stands for a name that may not be kept. A name and its tagged form have the same one.
func TagOf(name string) string {
	if IsTagged(name) {
		return endingTag().FindStringSubmatch(name)[1]
	}
	return "~" + ValueID(name)
}
