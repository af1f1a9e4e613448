package unitenv

import (
	"strings"

	"crawlwatch/internal/text"
)

const (
	blank       = `[ \t\r]*`
	quotedParts = `((?:'[^']*'` + blank + `|"(?:[^"\\]|\\.)*"` + blank + `)*)`
	barePart    = `((?:[^\\\n]|\\.)*)`
)

var (
	// line is a comment, an assignment, whose value may run over several lines, or something else.
	line       = text.Pattern(`(?s)` + blank + `(?:[#;][^\n]*|([^=\n]*)=` + blank + quotedParts + barePart + `|[^\n]*)\n?`)
	validName  = text.Pattern(`^[A-Za-z_]\w*$`)
	quotedPart = text.Pattern(`(?s)'([^']*)'|"((?:[^"\\]|\\.)*)"`)
	// Between double quotes, a backslash before any other character stays.
	quotedEscape = text.Pattern("\\\\(?:\\n|([\"\\\\`$]))")
	bareEscape   = text.Pattern(`\\(?:\n|(.))`)
)

// parse reads an EnvironmentFile as systemd does, which a dotenv library does not:
// a $ or a # in a value is text, and a line that begins with "export" sets nothing.
func parse(content string) (pairs []string) {
	for _, match := range line().FindAllStringSubmatch(content, -1) {
		name, quoted, bare := strings.TrimSpace(match[1]), match[2], match[3]
		if !validName().MatchString(name) {
			continue
		}
		var value strings.Builder
		for _, part := range quotedPart().FindAllStringSubmatch(quoted, -1) {
			value.WriteString(part[1] + quotedEscape().ReplaceAllString(part[2], "$1"))
		}
		value.WriteString(bareEscape().ReplaceAllString(strings.TrimRight(bare, " \t\r"), "$1"))
		pairs = append(pairs, name+"="+value.String())
	}
	return pairs
}
