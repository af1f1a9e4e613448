package feed

import (
	"bytes"
	"errors"

	"crawlwatch/internal/profile"
)

// objectsOnAllCores reads large JSON Lines, or a large list of objects.
func objectsOnAllCores(d *document) bool {
	start := skipSpace(d.head, 0)
	inList := start < len(d.head) && d.head[start] == '['
	boundary := func(block []byte) int { return bytes.LastIndexByte(block, '\n') + 1 }
	if inList {
		start++
		seam := seamOf(d.head[start:])
		if seam == nil {
			return false
		}
		boundary = func(block []byte) int { return bytes.LastIndex(block, seam) + 1 }
	}
	return d.onAllCores(start, boundary, func(p *profile.Profiler) pieceReader {
		r := &jsonReader{Profiler: p}
		return func(piece *window) error {
			r.window = piece
			return r.objects(inList)
		}
	})
}

// seamOf returns what lies between a list's first two objects, from the closing brace to the next one's first key.
func seamOf(entries []byte) []byte {
	r := &jsonReader{window: windowOn(entries)}
	next, err := r.peek()
	if err != nil || next != '{' || r.skip(0) != nil {
		return nil
	}
	colon := bytes.IndexByte(entries[r.i:], ':')
	if colon < 0 {
		return nil
	}
	return entries[r.i-1 : r.i+colon]
}

// objects reads one piece. Only the last may close the list, and it must. A flaw is left for the reading in order to place.
func (r *jsonReader) objects(inList bool) error {
	// A piece of a list begins with its first entry, or just after another.
	for afterItem, afterComma := false, false; ; {
		onNewLine, err := r.peekPastLine()
		switch {
		case r.flaw != nil:
			return errNeedsOrder
		case errors.Is(err, errShort) && (!inList || r.partial):
			return nil
		case err != nil:
		case r.b[r.i] == '{' && (!afterItem || onNewLine && !inList):
			afterItem, afterComma = true, false
			err = r.item()
		case r.b[r.i] == ',' && inList && !afterComma:
			afterItem, afterComma = false, true
			r.i++
		case r.b[r.i] == ']' && inList && !afterComma && !r.partial && skipSpace(r.b, r.i+1) == len(r.b):
			return nil
		default:
			err = errNeedsOrder
		}
		if err != nil {
			return err
		}
	}
}
