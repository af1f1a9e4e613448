package logs

import (
	"bytes"

	"crawlwatch/internal/text"
)

// The words around a 429 that make it a status.
var (
	statusBefore = text.Pattern(`(?i)(status|status[ _.]?code|(http|response|error)[ _.]?code|\bcode[\\"']*[=:]|` +
		`\bhttp(/[\d.]+)?|error|\bresponse|rate.?limit(ed)?|throttled)[ =:(\[\\"']{0,5}$`)
	statusAfter = text.Pattern(`(?i)^([ ,:)\]-]+(too many req|client error|rate.?limit)|` +
		` (error|response|status)($|[.,;)]| \D))`)
	// These verbs take a count as well: "got 429 items".
	verbBefore   = text.Pattern(`(?i)\b(got|received|returned|hit|(failed|responded) with)( an?)?:? $`)
	noNounAfter  = text.Pattern(`^($|[^ ]| (\W|(from|for|on|at|while|when|after)\b))`)
	numberGoesOn = text.Pattern(`^(\w|[-.,:/]\d)`)
)

// tellsOf429 reports whether a message names the status 429, and not an id, a count or part of an address.
func tellsOf429(message []byte) bool {
	const status, nearBytes = "429", 24
	const maxAddressBytes = 2000
	if contains(message, "Too Many Requests") {
		return true
	}
	for from := 0; ; {
		offset := bytes.Index(message[from:], []byte(status))
		if offset < 0 {
			return false
		}
		start := from + offset
		from = start + len(status)
		if !beginsValue(message[max(0, start-maxAddressBytes):start]) {
			continue
		}
		before := message[max(0, start-nearBytes):start]
		after := message[from:min(len(message), from+nearBytes)]
		if numberGoesOn().Match(after) {
			continue
		}
		hasOwnKey := bytes.HasSuffix(before, []byte("=")) || bytes.HasSuffix(before, []byte(":"))
		if statusBefore().Match(before) || !hasOwnKey && statusAfter().Match(after) {
			return true
		}
		if verbBefore().Match(before) && noNounAfter().Match(after) {
			return true
		}
	}
}

// beginsValue reports whether what follows a text stands by itself, outside any address or longer number.
func beginsValue(before []byte) bool {
	if len(before) == 0 {
		return true
	}
	if !isOneOf(before[len(before)-1], " \t=:([\"'") {
		return false
	}
	word := before[bytes.LastIndexAny(before, " \t\"'")+1:]
	isLineNumber := bytes.Count(word, []byte(":")) > 1 // module:check_status:429
	return !isLineNumber && !bytes.ContainsAny(word, "/?&")
}
