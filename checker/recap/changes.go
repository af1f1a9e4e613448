package recap

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules/metric"
)

// Kind says what sort of change it is.
type Kind string

// The kinds.
const (
	// Fall and Rise are lasting changes in the items.
	Fall Kind = "fall"
	Rise Kind = "rise"
	// FailedCheck is a run that broke a rule, and FailedRun one that ended in failure.
	FailedCheck Kind = "failed_check"
	FailedRun   Kind = "failed_run"
	FieldsGone  Kind = "fields_gone"
	FieldsNew   Kind = "fields_new"
	// Step is a figure that moved within its limit.
	Step Kind = "step"
)

func (k Kind) listsFields() bool { return k == FieldsNew || k == FieldsGone }

func (k Kind) lasts() bool { return k == Fall || k == Rise || k.listsFields() }

func (k Kind) rank() int {
	return slices.Index([]Kind{Fall, FailedCheck, FailedRun, FieldsGone, FieldsNew, Rise, Step}, k)
}

// Change is something that a source does not usually do, and that no alert has told.
type Change struct {
	Source string `json:"source"`
	Kind   Kind   `json:"kind"`
	// Fields are those that it is about.
	Fields []string `json:"fields,omitempty"`
	// At and RunID are of the run that it began with. If it came several times, that is the largest.
	At    time.Time `json:"at"`
	RunID string    `json:"run_id"`
	Text  string    `json:"text"`
	// Times counts how often it came in the period.
	Times int `json:"times"`
	// Also tells of the other figures that moved in that run.
	Also  []string `json:"also,omitempty"`
	Chart Chart    `json:"-"`

	// sendable is the Text that may leave the machine.
	sendable string
	// size ranks the changes of a kind, from 0 to 1.
	size float64
	// turn counts the source's weightier changes.
	turn int
}

// weightiestFirst takes the sources in turn, so that one cannot fill the list.
func weightiestFirst(a, b Change) int {
	return cmp.Or(a.turn-b.turn, a.Kind.rank()-b.Kind.rank(), cmp.Compare(b.size, a.size))
}

// subject is what a sign is about.
type subject struct {
	kind        Kind
	rule, field string
	figure      metric.Name
	part        string
}

// sign is one thing that sets a run apart.
type sign struct {
	subject
	point          int
	text, sendable string
	size           float64
	// known is when it could first be told, which for a level is some runs later.
	known time.Time
}

func (t *timeline) newSign(point int, about subject, words string, size float64) sign {
	return sign{subject: about, point: point, text: words, sendable: words, size: size, known: t.points[point].run.At()}
}

// changes has an entry for each subject with news. What else of its kind a run showed is told with it, and so is any step.
func (t *timeline) changes(alerts []*store.Alert) (changes []Change) {
	for _, news := range t.news(alerts) {
		s, run := news[0], t.points[news[0].point].run
		i := slices.IndexFunc(changes, func(c Change) bool { return c.RunID == run.ID && (s.kind == Step || s.kind == c.Kind) })
		if i < 0 {
			i = len(changes)
			changes = append(changes, Change{
				Source: t.source, Kind: s.kind, At: run.At(), RunID: run.ID, Text: s.text, Times: len(news),
				Chart: t.chart(s.point, s.figure, s.field), sendable: s.sendable, size: s.size, turn: i,
			})
		} else if !s.kind.listsFields() {
			changes[i].Also = append(changes[i].Also, s.text)
		}
		c := &changes[i]
		if s.field != "" && s.kind == c.Kind && !slices.Contains(c.Fields, s.field) {
			c.Fields = append(c.Fields, s.field)
		}
		if s.kind.listsFields() {
			c.wordFields()
		}
	}
	return changes
}

// news lists, for each subject, the spells that are worth telling: the largest first, and the weightiest kind first.
func (t *timeline) news(alerts []*store.Alert) (all [][]sign) {
	for _, onsets := range spells(slices.Concat(t.countSigns(), t.fieldSigns(), t.judgedSigns())) {
		news := slices.DeleteFunc(slices.Clone(onsets), func(s sign) bool {
			return !t.has(s.known) || t.isHabit(s, onsets) || wasTold(s, t.points[s.point].run, alerts)
		})
		slices.SortStableFunc(news, func(a, b sign) int { return cmp.Compare(b.size, a.size) })
		if len(news) > 0 {
			all = append(all, news)
		}
	}
	slices.SortStableFunc(all, func(a, b []sign) int {
		return cmp.Or(a[0].kind.rank()-b[0].kind.rank(), cmp.Compare(b[0].size, a[0].size))
	})
	return all
}

// spells has, for each subject, the signs that the run before did not show.
func spells(signs []sign) (onsets [][]sign) {
	place, lastSeen := map[subject]int{}, map[subject]int{}
	for _, s := range signs {
		previous, seen := lastSeen[s.subject]
		lastSeen[s.subject] = s.point
		if !seen {
			place[s.subject], onsets = len(onsets), append(onsets, nil)
		}
		if !seen || previous < s.point-1 {
			onsets[place[s.subject]] = append(onsets[place[s.subject]], s)
		}
	}
	return onsets
}

// isHabit reports whether a step has come twice more around that time. Any other kind is news however often it comes.
func (t *timeline) isHabit(s sign, onsets []sign) bool {
	const thrice = 3
	isFar := func(other sign) bool { return other.known.Sub(s.known).Abs() > t.lookback }
	return s.kind == Step && len(slices.DeleteFunc(slices.Clone(onsets), isFar)) >= thrice
}

// wasTold reports whether an alert was open about the same thing.
// A step in a run that opens or closes any alert is taken for its side effect, and so is a field that comes as another goes.
func wasTold(s sign, run *crawl.Run, alerts []*store.Alert) bool {
	at := run.At()
	for _, alert := range alerts {
		for _, part := range alert.Findings() {
			isOpen := !at.Before(cmp.Or(part.Since, alert.OpenedAt)) && (part.Open() || !at.After(part.ClosedAt))
			isSame := part.Field == s.field && (s.field != "" || part.Rule == s.rule)
			isEdge := run.ID == part.SinceRunID || run.ID == alert.OpenedRunID || at.Equal(part.ClosedAt)
			isRename := s.kind == FieldsNew && part.Rule == "null_share"
			if isOpen && isSame || isEdge && (s.kind == Step || isRename) {
				return true
			}
		}
	}
	return false
}
