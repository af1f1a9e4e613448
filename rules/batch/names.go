package batch

import (
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
)

// hostMark begins the word for a part's host.
const hostMark = "on "

// marks are the words that tell a part from some of its siblings.
type marks []string

func wordsOf(run *crawl.Run) []string {
	if run.Host == "" {
		return run.Work
	}
	return append(slices.Clip(run.Work), hostMark+run.Host)
}

func (b *Batch) marks() []marks {
	parts := map[string]int{}
	for _, part := range b.Parts {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(wordsOf(part)))) {
			parts[word]++
		}
	}
	all := make([]marks, len(b.Parts))
	for i, part := range b.Parts {
		all[i] = slices.DeleteFunc(slices.Clone(wordsOf(part)), func(word string) bool { return parts[word] == len(b.Parts) })
	}
	return all
}

// name is empty if no word can be read. A host is the last resort, since a container's is new each time.
func (m marks) name() string {
	const mostWords = 2
	words := slices.DeleteFunc(slices.Clone(m), func(word string) bool { return strings.Contains(word, "~") })
	if last := len(words) - 1; last > 0 && strings.HasPrefix(words[last], hostMark) {
		words = words[:last]
	}
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

// Names has one for each part: what its command has that its siblings' lack, such as shard=2. It is empty if there is nothing.
func (b *Batch) Names() (names []string) {
	for _, m := range b.marks() {
		names = append(names, m.name())
	}
	return names
}

// Missing names the usual parts that a batch lacks. It names none unless each part that is there is plainly another.
func (u *Usual) Missing(b *Batch) (names []string) {
	if b.Due.IsZero() {
		return nil
	}
	there := make([]bool, len(u.Marks))
	for _, part := range b.Parts {
		i := u.likest(wordsOf(part))
		if i < 0 || there[i] {
			return nil
		}
		there[i] = true
	}
	for i, m := range u.Marks {
		if !there[i] && m.name() != "" {
			names = append(names, m.name())
		}
	}
	slices.Sort(names)
	return names
}

// likest is the usual part that has most of some words, or -1 if there is no such one.
func (u *Usual) likest(words []string) int {
	best, most := -1, 0
	for i, m := range u.Marks {
		shared := 0
		for _, word := range m {
			if slices.Contains(words, word) {
				shared++
			}
		}
		if shared > most {
			best, most = i, shared
		} else if shared == most {
			best = -1
		}
	}
	return best
}
