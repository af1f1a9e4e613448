package notice

import (
	"encoding/json"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Messages leave the machine, so they carry figures, not records. Every notice goes out through the outbox, as JSON,
// and so this is where it loses what a scraper wrote. The findings keep that, for status and the dashboard.

// queued is a Notice with no methods.
type queued Notice

// MarshalJSON writes only what may be sent.
func (n Notice) MarshalJSON() ([]byte, error) { return json.Marshal(queued(n.sendable())) }

// UnmarshalJSON reads only what may be sent, since an earlier release may have queued more.
func (n *Notice) UnmarshalJSON(body []byte) error {
	err := json.Unmarshal(body, (*queued)(n))
	*n = n.sendable()
	return err
}

func (n Notice) sendable() Notice {
	n.Events = slices.Clone(n.Events)
	for i := range n.Events {
		e := &n.Events[i]
		e.Alert, e.Clue = sendableAlert(e.Alert), Clue{Output: gist(e.Clue.Output), Note: gist(e.Clue.Note)}
	}
	return n
}

// gist is empty for a line that then says nothing.
func gist(line string) string {
	const longestLine = 300
	kept := text.Gist(text.Clip(line, longestLine))
	if !text.HasWords(kept) {
		return ""
	}
	return kept
}

// sendableAlert words the alert anew from its parts, since what may be kept of a text depends on its rule.
func sendableAlert(a store.Alert) store.Alert {
	a.Parts = slices.Clone(a.Findings())
	for i, part := range a.Parts {
		a.Parts[i] = sendablePart(a.Source, *part)
	}
	Summarise(&a)
	a.Incident.Shared = sendableLikeness(a.Incident.Shared)
	return a
}

func sendablePart(source string, p store.Part) *store.Part {
	sendable := func(words string) string { return sendableWords(source, p.Rule, words) }
	for _, words := range []*string{&p.Title, &p.Message, &p.LastFailure, &p.Ending} {
		// The rule's own words may go on after the evidence, whose error would otherwise seem to take them in.
		before, after, found := strings.Cut(*words, p.Evidence)
		if found && p.Evidence != "" {
			*words = sendable(before) + sendable(p.Evidence) + sendable(after)
		} else {
			*words = sendable(*words)
		}
	}
	p.Evidence, p.Shared = sendable(p.Evidence), sendableLikeness(p.Shared)
	return &p
}

func sendableLikeness(shared string) string {
	line, isError := strings.CutPrefix(shared, finding.SharedError)
	if isError {
		return finding.SharedError + text.Gist(line)
	}
	return phase().ReplaceAllStringFunc(shared, sendablePhase)
}

var (
	// errorStart is followed by words of the scraper, of the XML parser about its feed, or of its feed_command.
	errorStart = text.Pattern(finding.EndedWith + `|` + finding.MetError + `|not valid XML: |feed_command: (?:exit status \d+|signal: [a-z ]+): `)
	// A database quotes a value after a colon. A run's id is no data.
	quotation = text.Pattern(`(?:run )?"(?:[^"\\]|\\.)*(?:"|\\?$)|: '.*'`)
	phase     = text.Pattern(finding.InPhase + `(?:([a-z_]+)\b)?(.*?)( (?:for|was) [^;()]*; the limit is [^;()]*)?$`)
	queryPart = text.Pattern(`([?&;][\w.%\[\]-]+=)[^\s"&]*`)
	userInfo  = text.Pattern(`://[^\s/"]*@`)
	// examples are what an earlier release wrote into an alert that is still open.
	examples = text.Pattern(`(?s)[,;] such as .*?(; the limit is [\d.]+%)?(?:\.( ?))?$`)
)

func sendableWords(source, rule, words string) string {
	if source == "" && rule != "unreadable" {
		return words // a fault of crawlwatch itself
	}
	if slices.Contains([]string{"null_share", "duplicates", "values"}, rule) {
		words = examples().ReplaceAllString(words, "${1}.${2}")
	}
	line := ""
	if start := errorStart().FindStringIndex(words); start != nil {
		words, line = words[:start[1]], words[start[1]:]
	}
	switch rule {
	case "values", "segment", "null_share": // these quote only what many items share
		return queryPart().ReplaceAllString(userInfo().ReplaceAllString(words, "://"), "${1}"+text.Gap) + text.Gist(line)
	case "hung":
		words = phase().ReplaceAllStringFunc(words, sendablePhase)
	default:
		words = quotation().ReplaceAllStringFunc(words, sendableQuotation)
	}
	return text.SitesOnly(words) + text.Gist(line)
}

func sendableQuotation(quoted string) string {
	if strings.HasPrefix(quoted, "run ") {
		return quoted
	}
	return text.Gist(quoted)
}

// sendablePhase keeps a phase's name if that is one plain word, and the gist of its detail.
func sendablePhase(words string) string {
	parts := phase().FindStringSubmatch(words)
	name, detail, ending := parts[1], parts[2], parts[3]
	if detail != "" && !strings.HasPrefix(detail, " (") {
		name, detail = "", name+detail
	}
	return finding.InPhase + name + text.Gist(detail) + ending
}
