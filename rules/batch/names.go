package batch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
)

// hostMark begins the word for a part's host.
const hostMark = "host="

// marks tell a part from its siblings. Name is empty if none of its words can be read.
type marks struct {
	Name   string   `json:"name,omitempty"`
	Pieces []string `json:"pieces,omitempty"`
}

func wordsOf(run *crawl.Run) []string {
	if run.Host == "" {
		return run.Work
	}
	return append(slices.Clip(run.Work), hostMark+run.Host)
}

// piecesOf also cuts up a file's name and the run's id, which may number both the crawl and the part.
func piecesOf(run *crawl.Run) []string {
	pieces := slices.Clone(wordsOf(run))
	for _, word := range append(slices.Clip(run.Work), run.ID) {
		cut := strings.FieldsFunc(word, func(c rune) bool { return strings.ContainsRune("-_./:", c) })
		for i := 0; i < len(cut) && len(cut) > 1; i++ {
			pieces = append(pieces, cut[i]+"#"+strconv.Itoa(len(cut)-i))
		}
	}
	return pieces
}

// rarest lists each part's words that not all have, the rarest first, and counts the parts that have each.
func (b *Batch) rarest(words func(*crawl.Run) []string) (all [][]string, parts map[string]int) {
	parts = map[string]int{}
	for _, part := range b.Parts {
		all = append(all, slices.Clone(words(part)))
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words(part)))) {
			parts[word]++
		}
	}
	for i := range all {
		all[i] = slices.DeleteFunc(all[i], func(word string) bool { return parts[word] == len(b.Parts) })
		slices.SortStableFunc(all[i], func(x, y string) int { return parts[x] - parts[y] })
	}
	return all, parts
}

func (b *Batch) marks() (all []marks) {
	pieces, _ := b.rarest(piecesOf)
	for i, name := range b.Names() {
		if name == "" && len(pieces[i]) > 0 && b.Parts[i].Work == nil {
			name = "the one like run " + b.Parts[i].ID
		}
		all = append(all, marks{Name: name, Pieces: pieces[i]})
	}
	return all
}

// Names has one for each part: what its command has that its siblings' lack, such as shard=2. It is empty if there is nothing.
func (b *Batch) Names() (names []string) {
	all, parts := b.rarest(wordsOf)
	for _, words := range all {
		words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "~") })
		// A host is the last resort, since a container's is new each time.
		if i := slices.IndexFunc(words, func(word string) bool { return !strings.HasPrefix(word, hostMark) }); i >= 0 && parts[words[i]] == 1 {
			words = words[i : i+1]
		}
		name := strings.Join(words[:min(len(words), 2)], " ")
		if _, err := strconv.Atoi(name); err == nil {
			name = "number " + name
		}
		names = append(names, name)
	}
	return names
}

// Labels are the Names, with the run's id for a part that has none.
func (b *Batch) Labels() []string {
	labels := b.Names()
	for i, part := range b.Parts {
		labels[i] = cmp.Or(labels[i], "run "+part.ID)
	}
	return labels
}

// Missing names the usual parts that a batch lacks. It names none unless each part that is there is plainly another.
func (u *Usual) Missing(b *Batch) (names []string) {
	if b.Due.IsZero() {
		return nil
	}
	there := make([]bool, len(u.Marks))
	for _, part := range b.Parts {
		i := u.likest(piecesOf(part))
		if i < 0 || there[i] {
			return nil
		}
		there[i] = true
	}
	for i, m := range u.Marks {
		if !there[i] && m.Name != "" {
			names = append(names, m.Name)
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
		for _, word := range m.Pieces {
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
