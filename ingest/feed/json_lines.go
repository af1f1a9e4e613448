package feed

import (
	"bytes"
	"errors"
	"fmt"

	"crawlwatch/internal/text"
)

// jsonLines reads items that follow one another at the top level. A line that a crash has torn costs only itself.
type jsonLines struct {
	*jsonReader
	opening     byte // what each item begins with
	good        int
	damaged     int
	firstDamage error
}

func (l *jsonLines) line() error {
	var err error
	if l.b[l.i] == l.opening {
		err = l.entry(0)
	} else {
		err = syntaxError(fmt.Sprintf("a line begins with %q, and the items with %q", l.b[l.i:l.i+1], l.opening))
	}
	_, isDamage := errors.AsType[syntaxError](err)
	swallowsTheRest := errors.Is(err, errShort) && bytes.Contains(l.b[l.i:], []byte("\n{"))
	if err == nil {
		l.good++
	}
	if !isDamage && !swallowsTheRest {
		return err
	}
	if swallowsTheRest {
		err = syntaxError("an item is not closed")
	}
	l.damaged++
	if l.firstDamage == nil {
		l.firstDamage = l.at(l.lineNumber(), err)
	}
	return l.passDamage()
}

// passDamage moves to the next line that may begin an item.
func (l *jsonLines) passDamage() error {
	for torn := true; ; torn = false {
		line, err := l.restOfLine('\n')
		if err != nil || len(line) == 0 {
			return err
		}
		if torn {
			l.salvage(line)
		} else if bytes.IndexByte([]byte(" \t]}"), line[0]) < 0 { // the rest of an indented item
			return nil
		}
		l.i += len(line)
	}
}

// salvage counts a whole item at the end of a torn line, where the next run went on appending.
func (l *jsonLines) salvage(line []byte) {
	first := l.Root().First
	if first == nil {
		return
	}
	start := bytes.LastIndex(line, append([]byte{'{'}, first.Spelling...))
	if start <= 0 {
		return
	}
	trial := &jsonReader{window: windowOn(line[start:])}
	if trial.skip(0) == nil && skipSpace(trial.b, trial.i) == len(trial.b) && l.itemAt(line, start) >= 0 {
		l.good++
	}
}

// verdict refuses a text with more damage than crashes leave.
func (l *jsonLines) verdict(d *document) error {
	const linesPerTear = 10
	switch {
	case l.damaged == 0:
	case l.good == 0 || l.damaged > 1+l.good/linesPerTear:
		return l.firstDamage
	default:
		d.damage = fmt.Errorf("%s left out; the first is %w", text.Plural(l.damaged, "damaged line"), l.firstDamage)
	}
	return nil
}
