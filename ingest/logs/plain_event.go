package logs

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// plainEvent gives the value of a line's event as pairs would, without splitting what comes before it.
// The line has no backslash, and the word "event" first stands at this place. It returns nil if there is any doubt.
func plainEvent(line []byte, at int) []byte {
	after := line[at+len("event"):]
	if len(after) < len(`":`) {
		return nil
	}
	if after[0] == '=' && (at == 0 || line[at-1] == ' ' && endsOutsideValues(line[:at])) {
		value, _ := cutValue(after[1:])
		return value
	}
	if after[0] != '"' || after[1] != ':' || line[0] != '{' || line[at-1] != '"' || !arePlainMembers(line, at-1) {
		return nil
	}
	start := pastSpace(line, at+len(`event":`))
	end := pastString(line, start)
	if end < 0 {
		return nil
	}
	return line[start+1 : end-1]
}

// endsOutsideValues is true of logfmt whose only quotes are double ones around values, after a key of its own.
func endsOutsideValues(text []byte) bool {
	if bytes.IndexByte(text, '\'') >= 0 {
		return false
	}
	for {
		quote := bytes.IndexByte(text, '"')
		if quote < 0 {
			return true
		}
		key := quote - 1
		for key > 0 && isWordByte[text[key-1]] {
			key--
		}
		length := bytes.IndexByte(text[quote+1:], '"')
		if quote == 0 || text[quote-1] != '=' || key > 0 && text[key-1] != ' ' || length < 0 {
			return false
		}
		if bytes.IndexByte(text[quote:][:length+1], '{') >= 0 {
			return false // with the closing quote, it may begin JSON
		}
		text = text[quote+length+len(`""`):]
	}
}

// arePlainMembers is true if an object has only strings and simple numbers up to the key at this place.
func arePlainMembers(line []byte, key int) bool {
	for i := 1; i != key; {
		i = pastString(line, i)
		if i < 0 || i >= key || line[i] != ':' {
			return false
		}
		i = pastSpace(line, i+1)
		if line[i] == '"' {
			i = pastString(line, i)
		} else {
			i = pastNumber(line, i)
		}
		if i < 0 || i >= key || line[i] != ',' {
			return false
		}
		i = pastSpace(line, i+1)
	}
	return true
}

func pastSpace(line []byte, i int) int {
	if i < len(line) && line[i] == ' ' {
		return i + 1
	}
	return i
}

// pastNumber returns -1 unless a number with no sign, exponent or leading zero begins here.
func pastNumber(line []byte, start int) int {
	end := pastDigits(line, start)
	if end < 0 || line[start] == '0' && end > start+1 {
		return -1
	}
	if end < len(line) && line[end] == '.' {
		return pastDigits(line, end+1)
	}
	return end
}

func pastDigits(line []byte, start int) int {
	end := start
	for end < len(line) && isDigit(line[end]) {
		end++
	}
	if end == start {
		return -1
	}
	return end
}

// pastString returns -1 unless a string with no control character begins here. It looks at eight bytes at a time.
func pastString(line []byte, start int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	if start >= len(line) || line[start] != '"' {
		return -1
	}
	end := start + 1
	for ; end+8 <= len(line); end += 8 {
		// Flipping this bit puts the quote just above the control characters, and below the space.
		eight := binary.LittleEndian.Uint64(line[end:]) ^ ones*2
		stops := (eight - ones*0x21) &^ eight & tops
		if stops != 0 {
			end += bits.TrailingZeros64(stops) / 8
			break
		}
	}
	for end < len(line) && line[end] != '"' && line[end] >= ' ' {
		end++
	}
	if end == len(line) || line[end] != '"' {
		return -1
	}
	return end + 1
}
