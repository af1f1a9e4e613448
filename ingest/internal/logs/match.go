package logs

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

func contains(line []byte, part string) bool { return bytes.Contains(line, []byte(part)) }

func containsAny(line []byte, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return contains(line, part) })
}

// lazyRegexp compiles on first use, so that a short run does not pay for it.
func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func firstGroup(expression *regexp.Regexp, text string) string {
	match := expression.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}
