package secret

import (
	"regexp"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// shape is one way in which credentials are written.
type shape struct {
	// hints are lower-case texts, one of which is in the first line of any match.
	// The patterns are slow, so they are run only on those lines and the ones after them.
	hints       []string
	pattern     func() *regexp.Regexp
	replacement string
}

// afterLabel masks what follows a pattern's first group.
func afterLabel(pattern string, hints ...string) shape {
	return shape{hints: hints, pattern: text.Pattern(pattern), replacement: "${1}" + Mask}
}

const secretLabel = `(?i)((?:passw(?:or)?d|secret|token|(?:api|access|secret|private|routing)[_-]?key)["']?`

var labelHints = []string{"passw", "secret", "token", "_key", "-key", "apikey", "accesskey", "privatekey", "routingkey"}

var privateKey = text.Pattern(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*PRIVATE KEY-----|$)`)

var shapes = []shape{
	{hints: []string{"@"}, pattern: text.Pattern(`(://[^\s/:@]*:)[^\s/]+@`), replacement: "${1}" + Mask + "@"},
	afterLabel(`(?i)((?:authorization|cookie)["']?\s*[:=]\s*(?:\[?b?["'])?)[^\s"'\[][^\r\n"']*`, "authorization", "cookie"),
	afterLabel(`(?i)(\bbearer\s+)[\w.~+/=-]{8,}`, "bearer"),
	afterLabel(secretLabel+`\s*[:=]\s*")[^"\r\n]+`, labelHints...),
	afterLabel(secretLabel+`\s*[:=]\s*')[^'\r\n]+`, labelHints...),
	afterLabel(secretLabel+`[ \t]*[:=][ \t]*)[^\s"'&,\[][^\s"'&,]*`, labelHints...),
	afterLabel(`(?i)([?&](?:key|sig|signature|auth)=)[^\s"'&\[]+`, "key=", "sig=", "signature=", "auth="),
	afterLabel(`(hooks\.slack\.com/|discord(?:app)?\.com/api/webhooks/|hc-ping\.com/)[\w/-]+`, "hooks.slack", "/api/webhooks/", "hc-ping"),
	{
		hints:       []string{"xox", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "akia", "sk-", "sk_", "eyj"},
		pattern:     text.Pattern(`\b(?:xox[a-z]-[\w-]{10,}|gh[pousr]_\w{20,}|AKIA[0-9A-Z]{16}|sk[-_][\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)`),
		replacement: Mask,
	},
}

func maskShapes(text string) string {
	if strings.Contains(text, "PRIVATE KEY-----") {
		text = privateKey().ReplaceAllString(text, Mask)
	}
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if s.hintedAt(lower) {
			text = s.mask(text)
		}
	}
	return text
}

func (s shape) hintedAt(lower string) bool {
	return slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) })
}

// mask runs the pattern on each stretch of hinted lines, with the next line that has text, where a value may stand.
func (s shape) mask(text string) string {
	var masked strings.Builder
	start, end := 0, 0 // of the stretch
	flush := func() {
		masked.WriteString(s.pattern().ReplaceAllString(text[start:end], s.replacement))
		start = end
	}
	for line := range strings.Lines(text) {
		inStretch := start < end
		end += len(line)
		switch {
		case s.hintedAt(strings.ToLower(line)), inStretch && strings.Trim(line, " \t\r\n:=") == "":
		case inStretch:
			flush()
		default:
			masked.WriteString(line)
			start = end
		}
	}
	flush()
	return masked.String()
}
