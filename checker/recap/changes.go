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
	// Level is a lasting rise or fall in the items.
	Level Kind = "level"
	// FailedCheck is a run that broke a rule, and FailedRun one that ended in failure.
	FailedCheck Kind = "failed_check"
	FailedRun   Kind = "failed_run"
	FieldsGone  Kind = "fields_gone"
	FieldsNew   Kind = "fields_new"
	// Step is a figure that moved within its limit.
	Step Kind = "step"
)

func (k Kind) listsFields() bool { return k == FieldsNew || k == FieldsGone }

var byWeight = []Kind{Level, FailedCheck, FailedRun, FieldsGone, FieldsNew, Step}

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
}

func weightiestFirst(a, b Change) int {
	return cmp.Or(slices.Index(byWeight, a.Kind)-slices.Index(byWeight, b.Kind), cmp.Compare(b.size, a.size))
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
				Chart: t.chart(s.point, s.figure, s.field), sendable: s.sendable, size: s.size,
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

// news lists, for each subject, the signs that begin a spell worth telling: the largest first, and the weightiest kind first.
func (t *timeline) news(alerts []*store.Alert) (all [][]sign) {
	onsets, lastSeen, place := map[subject][]time.Time{}, map[subject]int{}, map[subject]int{}
	for _, s := range slices.Concat(t.countSigns(), t.fieldSigns(), t.judgedSigns()) {
		previous, seen := lastSeen[s.subject]
		lastSeen[s.subject] = s.point
		if seen && previous >= s.point-1 {
			continue
		}
		isHabit := t.isHabit(s, onsets[s.subject])
		onsets[s.subject] = append(onsets[s.subject], s.known)
		if isHabit || !t.has(s.known) || wasTold(s, t.points[s.point].run, alerts) {
			continue
		}
		if _, listed := place[s.subject]; !listed {
			place[s.subject], all = len(all), append(all, nil)
		}
		all[place[s.subject]] = append(all[place[s.subject]], s)
	}
	for _, signs := range all {
		slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Compare(b.size, a.size) })
	}
	slices.SortStableFunc(all, func(a, b []sign) int {
		return slices.Index(byWeight, a[0].kind) - slices.Index(byWeight, b[0].kind)
	})
	return all
}

// isHabit reports whether the same has lately come twice before. A failure is news however often it comes.
func (t *timeline) isHabit(s sign, earlier []time.Time) bool {
	const twice = 2
	if s.kind == FailedRun || s.kind == FailedCheck || s.kind == Level || len(earlier) < twice {
		return false
	}
	return s.known.Sub(earlier[len(earlier)-twice]) <= t.lookback
}

// wasTold reports whether an alert was open about the same thing.
// A step in a run that opens or closes any alert is taken for its side effect.
func wasTold(s sign, run *crawl.Run, alerts []*store.Alert) bool {
	at := run.At()
	for _, alert := range alerts {
		for _, part := range alert.Findings() {
			isOpen := !at.Before(cmp.Or(part.Since, alert.OpenedAt)) && (part.Open() || !at.After(part.ClosedAt))
			isSame := part.Field == s.field && (s.field != "" || part.Rule == s.rule)
			isEdge := run.ID == part.SinceRunID || run.ID == alert.OpenedRunID || at.Equal(part.ClosedAt)
			if isOpen && isSame || isEdge && s.kind == Step {
				return true
			}
		}
	}
	return false
}
