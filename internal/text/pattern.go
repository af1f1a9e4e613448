package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression on first use, so that a short run does not pay for it.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
