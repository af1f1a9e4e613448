package action

import (
	"slices"
	"strings"

	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// listWords writes "a, b and c".
func listWords(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// listSome writes "a, b, c and 12 more".
func listSome(words []string, most int) string {
	if len(words) > most {
		words = slices.Concat(words[:most], []string{text.Number(len(words)-most) + " more"})
	}
	return listWords(words)
}

// joinLines makes text that is safe to print of lines that may quote what was scraped.
func joinLines(groups ...[]string) string {
	lines := slices.Concat(groups...)
	for i, line := range lines {
		lines[i] = text.Line(secret.Scrub(line))
	}
	return strings.Join(lines, "\n")
}
