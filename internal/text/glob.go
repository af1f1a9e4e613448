package text

import "strings"

// Matches reports whether a name fits a pattern in which * stands for any text.
func Matches(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return name == pattern
	}
	rest, matched := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		matched = matched && found
	}
	return matched && strings.HasSuffix(rest, parts[len(parts)-1])
}
