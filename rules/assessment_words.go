package rules

import (
	"math"
	"strings"

	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
)

// Wording is a measure as people read it. What is not known is empty.
type Wording struct{ Name, Value, Usual, Expected, Verdict string }

// Words leaves out the field.
func (m Measure) Words() Wording {
	w := Wording{Name: strings.ToLower(m.Name), Value: m.Unit.Format(m.Value), Expected: m.expected(), Verdict: m.verdict()}
	if m.Category != "" {
		w.Name += " “" + m.Category + "”"
	}
	if m.Usual != nil {
		w.Usual = m.Unit.Format(*m.Usual)
	}
	if m.Unit == check.Share && m.Count > 0 && m.Total > 0 {
		w.Value += " (" + text.Number(m.Count) + " of " + text.Number(m.Total) + ")"
	}
	if m.AtMost {
		w.Value = "at most " + w.Value
	} else if m.Estimated {
		w.Value = "about " + w.Value
	}
	if m.Private {
		w.Value = "private"
	}
	return w
}

// Sentence tells of a change.
func (m Measure) Sentence() string {
	if m.Says != "" {
		return m.Says
	}
	w := m.Words()
	sentence := strings.TrimPrefix(m.Field+": ", ": ") + w.Name + " " + w.Value
	if w.Usual != "" {
		sentence += ", usually " + w.Usual
	}
	return sentence
}

func (m Measure) verdict() string {
	switch {
	case m.Failed:
		return "failed"
	case m.Excuse != "":
		return "excused: " + m.Excuse
	case m.Changed:
		return "changed"
	}
	return ""
}

func (m Measure) expected() string {
	var least, most string
	if m.Least != nil && *m.Least > 0 {
		least = m.Unit.Format(*m.Least)
		if m.Unit == check.Count {
			least = m.Unit.Format(math.Ceil(*m.Least))
		}
	}
	if m.Most != nil {
		most = m.Unit.Format(*m.Most)
	}
	switch {
	case least != "" && most != "":
		return least + " to " + most
	case least != "":
		return "at least " + least
	case most != "":
		return "at most " + most
	}
	return ""
}
