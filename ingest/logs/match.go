package logs

import (
	"bytes"
	"regexp"
	"slices"
)

func contains(line []byte, part string) bool { return bytes.Contains(line, []byte(part)) }

func containsAny(line []byte, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return contains(line, part) })
}

func firstGroup(expression *regexp.Regexp, text string) string {
	match := expression.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}
