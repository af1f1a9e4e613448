package secret

import (
	"regexp"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// finders each know one structure in which credentials are written.
var finders = []func(string) []span{privateKeys, urlLogins, bareLogins, listedLogins, labelledValues, flagValues, issuedTokens}

func findSecrets(text string) (found []span) {
	for _, find := range finders {
		found = append(found, find(text)...)
	}
	return slices.DeleteFunc(found, func(s span) bool { return s.start >= s.end })
}

// maskShapes goes on until nothing changes, since a mask may take away a quote or a bracket that misled a finder.
func maskShapes(text string) string {
	const mostRounds = 8
	for range mostRounds {
		masked := mask(text, findSecrets(text))
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

// mask puts one Mask for secrets that overlap.
func mask(text string, secrets []span) string {
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return a.start - b.start })
	var masked strings.Builder
	done := 0
	for i, s := range secrets {
		if i == 0 || s.start > done {
			masked.WriteString(text[done:s.start] + Mask)
		}
		done = max(done, s.end)
	}
	return masked.String() + text[done:]
}

var privateKey = text.Pattern(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`)

func privateKeys(text string) (found []span) {
	if !strings.Contains(text, "PRIVATE KEY-----") {
		return nil
	}
	for _, match := range privateKey().FindAllStringIndex(text, -1) {
		found = append(found, span{match[0], match[1]})
	}
	return found
}

// issued lists the credentials that are known by how they begin. A pattern's group is the secret.
// The patterns are slow, so each is run only on the lines that have one of its hints, which are in lower case.
var issued = []struct {
	hints   []string
	pattern func() *regexp.Regexp
}{
	{[]string{"bearer"}, text.Pattern(`(?i)\bbearer\s+([\w.~+/=-]{8,})`)},
	{
		[]string{"hooks.slack", "/api/webhooks/", "hc-ping"},
		text.Pattern(`(?:hooks\.slack\.com/|discord(?:app)?\.com/api/webhooks/|hc-ping\.com/)([\w/-]+)`),
	},
	{
		[]string{"xox", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "akia", "sk-", "sk_", "eyj"},
		text.Pattern(`\b(xox[a-z]-[\w-]{10,}|gh[pousr]_\w{20,}|AKIA[0-9A-Z]{16}|sk[-_][\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)`),
	},
}

func issuedTokens(text string) (found []span) {
	start := 0
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		for _, kind := range issued {
			if !slices.ContainsFunc(kind.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
				continue
			}
			for _, match := range kind.pattern().FindAllStringSubmatchIndex(line, -1) {
				found = append(found, span{start + match[2], start + match[3]})
			}
		}
		start += len(line)
	}
	return found
}
