package logs

import (
	"bytes"
	"regexp"
	"strings"
)

func contains(line []byte, part string) bool { return bytes.Contains(line, []byte(part)) }

// marks are words to look for in all of the output. bytes.Index would stop wherever a word's first letter stands.
type marks []mark

type mark struct {
	word string
	rare int // the place of a letter that logs seldom hold
}

func newMarks(words ...string) (all marks) {
	for _, word := range words {
		all = append(all, mark{word: word, rare: max(0, strings.IndexAny(word, "ACPQquvwy"))})
	}
	return all
}

// index returns where the first word that the text holds begins, or -1.
func (all marks) index(text []byte) int {
	for _, m := range all {
		for start := 0; start+len(m.word) <= len(text); start++ {
			offset := bytes.IndexByte(text[start+m.rare:], m.word[m.rare])
			if offset < 0 {
				break
			}
			start += offset
			if text[start] == m.word[0] && string(text[start:min(len(text), start+len(m.word))]) == m.word {
				return start
			}
		}
	}
	return -1
}

func (all marks) in(text []byte) bool { return all.index(text) >= 0 }

// tabulate answers a question for every byte, for the loops that ask it of each byte of a line.
func tabulate(holds func(byte) bool) (table [256]bool) {
	for c := range table {
		table[c] = holds(byte(c))
	}
	return table
}

func firstGroup(expression *regexp.Regexp, text string) string {
	match := expression.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}
