package recap

import (
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/text"
)

// Listed is how many entries of each list a terminal or a chat gets. The rest are counted.
const Listed = 10

// Bullet begins each entry.
const Bullet = "- "

// Lines words the report, with at most so many entries of each list. A quiet one has three lines.
func (r *Recap) Lines(most int) []notice.Line {
	lines := []notice.Line{{Bold: "Report for " + r.Span() + ":", Text: r.Extent() + "."}}
	if len(r.Broke)+len(r.Changed) == 0 {
		lines = append(lines, notice.Line{Text: "No alert was open, and nothing changed without one."})
	} else if len(r.Broke) == 0 {
		lines = append(lines, notice.Line{Text: "No alert was open."})
	}
	lines = append(lines, section("What broke", r.Broke, most, Breakage.line)...)
	lines = append(lines, section("Changed without an alert", r.Changed, most, Change.line)...)
	lines = append(lines, section("Noisiest", r.Noisiest, min(most, mostNames), Noise.line)...)
	lines = append(lines, section("Unchecked", r.Unchecked, most, Unchecked.line)...)
	if len(r.Unchecked) == 0 {
		lines = append(lines, notice.Line{Text: "Every source was checked."})
	}
	return lines
}

// Span writes the period.
func (r *Recap) Span() string {
	return "the " + text.Span(r.Until.Sub(r.From)) + " to " + text.Moment(r.Until)
}

// Extent writes how much the report rests on.
func (r *Recap) Extent() string {
	return text.Plural(r.Sources, "source") + ", " + text.Plural(r.Runs, "run")
}

func section[T any](heading string, entries []T, most int, word func(T) string) []notice.Line {
	if len(entries) == 0 {
		return nil
	}
	lines := []notice.Line{{Bold: heading}}
	for _, entry := range entries[:min(len(entries), most)] {
		lines = append(lines, notice.Line{Text: Bullet + word(entry)})
	}
	if rest := len(entries) - most; rest > 0 {
		lines = append(lines, notice.Line{Text: Bullet + "and " + text.Number(rest) + " more"})
	}
	return lines
}

const (
	mostNames = 3
	// A line's parts are clipped one by one, so that a long name leaves room for the rest.
	nameBytes, wordsBytes = 60, 200
)

// names writes "a, b", or "5 sources (a, b, c, …)".
func names(sources []string) string {
	var shown []string
	for _, name := range sources[:min(len(sources), mostNames)] {
		shown = append(shown, text.Clip(name, nameBytes))
	}
	list := strings.Join(shown, ", ")
	if len(sources) <= mostNames {
		return notice.Name(list)
	}
	return text.Plural(len(sources), "source") + " (" + list + ", …)"
}

func (b Breakage) line() string {
	return names(b.Sources) + ": " + text.Clip(b.Title, wordsBytes) + ". From " + text.Moment(b.Since) + "; " + b.Outcome() + "."
}

func (c Change) line() string {
	return text.Clip(c.Source, nameBytes) + ": " + text.Clip(c.Text, wordsBytes) + ". " + c.When() + "."
}

// When tells of its time, and of what is not in its text.
func (c Change) When() string {
	when := "At " + text.Moment(c.At)
	if c.Kind.lasts() {
		when = "From " + text.Moment(c.At)
	}
	if len(c.Also) > 0 {
		when += ", with " + text.Plural(len(c.Also), "other figure")
	}
	if c.Times > 1 {
		when += "; " + text.Plural(c.Times, "time") + " in all"
	}
	return when
}

func (n Noise) line() string {
	return text.Clip(n.Source, nameBytes) + ": " + text.Plural(n.Alerts, "alert") + "."
}

func (u Unchecked) line() string {
	reason := text.Clip(u.Reason, wordsBytes) + "."
	if len(u.Sources) == 0 {
		return "All: " + reason
	}
	return names(u.Sources) + ": " + reason
}
