package feed

import (
	"errors"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/profile"
)

// errEnough ends an outline early: the rest of the text is more entries of the same list.
var errEnough = errors.New("the outline has enough")

// jsonOutliner draws the outline of a JSON text.
type jsonOutliner struct {
	*jsonReader
	feedKey string
}

// values outlines the first values at the top level. After an error the last of them is incomplete.
func (o jsonOutliner) values() (values []*outline.Node, err error) {
	err = o.eachValue(func() error {
		if len(values) == outline.SampleSize {
			return errEnough
		}
		value := &outline.Node{}
		values = append(values, value)
		_, err := o.draw(value, outline.MaxNodes/(1+len(values)), 0)
		return err
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return values, err
}

// pass is a quick skip. It only matches brackets, and leaves damage for the reading of the items to find.
func (o jsonOutliner) pass(depth int) error {
	b, open := o.b, 0
	for i := o.i; i >= 0 && i < len(b) && depth+open <= profile.MaxDepth; {
		c := b[i]
		i++
		switch c {
		case '"':
			i, _ = o.stringEnd(b, i)
		case '{', '[':
			open++
		case '}', ']':
			open--
			if open == 0 {
				o.i = i
				return nil
			}
		}
		if open <= 0 {
			break
		}
	}
	return o.skip(depth) // it is a plain value, or it does not end within the window
}

// draw fills in a node from the next value, and returns how much of its budget of nodes is left.
func (o jsonOutliner) draw(n *outline.Node, budget, depth int) (left int, err error) {
	entry := func(key string, wanted bool) error {
		n.Size++
		if !wanted || budget <= 0 {
			return o.pass(depth + 1)
		}
		child := &outline.Node{Key: key}
		n.Entries = append(n.Entries, child)
		share := budget / 2
		unspent, err := o.draw(child, share, depth+1)
		budget -= 1 + share - unspent
		return err
	}
	switch next := o.b[o.i]; {
	case depth > profile.MaxDepth:
		err = profile.ErrTooDeep
	case next == '{':
		n.Kind = profile.Object
		err = o.members(func(key string) error { return entry(key, n.WantsMember(key, o.feedKey)) })
	case next == '[':
		n.Kind = profile.List
		wanted := true
		err = o.until(']', func() error {
			wanted = wanted && n.WantsEntry()
			if !wanted && depth == 0 {
				return errEnough
			}
			return entry("", wanted)
		})
	default:
		n.Kind = profile.Null
		err = o.whole(func(b []byte, i int) int {
			kind, text, end := o.plain(b, i)
			n.SetPlain(kind, text)
			return end
		})
	}
	return budget, err
}
