package secret

import (
	"slices"
	"strings"
)

// label is a name that stands before a value.
type label struct {
	name string
	// before is the byte before the name, and separator the one that ties it to the value.
	before, separator byte
	quoted            bool
}

// labelledValues finds the values of secret names: in JSON, a dict, a header, a query, a connection string or XML.
func labelledValues(text string) (found []span) {
	for i := 0; i < len(text); i++ {
		if !oneOf(text[i], ":=>") {
			continue
		}
		l := labelBefore(text, i)
		level := l.secrecy()
		isHeaders := strings.HasSuffix(strings.ToLower(l.name), "headers")
		if level == never && !isHeaders || !l.separates(text, i) {
			continue
		}
		start := skip(text, i+1, func(c byte) bool { return c == '>' || c == '=' })
		// Any header may hold a credential, whatever it is called.
		if isHeaders && byteAt(text, skip(text, start, isBlank)) == '{' {
			level = always
		}
		if level == never {
			continue
		}
		value := l.valueAt(text, start)
		if level == ifOpaque && !isOpaque(value.in(text)) {
			i = max(i, value.end-1)
			continue
		}
		if !isHarmless(l.name, value.in(text)) {
			found, i = append(found, value), value.end-1
		}
	}
	return found
}

func isOpaque(value string) bool {
	return len(value) >= opaqueLength && !strings.ContainsAny(value, " \t")
}

func labelBefore(text string, separator int) label {
	end := skipBack(text, separator, isBlank)
	quoted := isQuote(byteAt(text, end-1))
	if quoted {
		end = skipBack(text, end-1, isEscape)
	}
	start := skipBack(text, end, inName)
	last := strings.ToLower(text[start:end])
	if (last == "key" || slices.Contains(forms, last)) && byteAt(text, start-1) == ' ' { // "API key", "Password hash"
		kind := skipBack(text, start-1, isAlnum)
		if secrecyOf(text[kind:end]) == always {
			start = kind
		}
	}
	return label{name: text[start:end], before: byteAt(text, start-1), separator: text[separator], quoted: quoted}
}

func (l label) inQuery() bool { return l.separator == '=' && oneOf(l.before, "?&#") }

// secrecy settles by the label's place what its name leaves open. It is never ifSetting.
func (l label) secrecy() secrecy {
	level, lower := secrecyOf(l.name), strings.ToLower(l.name)
	isVariable := strings.Contains(l.name, "_") && l.name == strings.ToUpper(l.name)
	inSentence := l.separator == ':' && !l.quoted
	switch {
	case l.quoted && l.before == '/': // a counter of Scrapy's
		return never
	case inSentence && slices.Contains([]string{"pass", "auth", "signature", "session"}, lower):
		return never
	case !inSentence && isNestedInSecret(l.name):
		return always
	case level == ifOpaque && !l.inQuery():
		return never
	case level != ifSetting:
		return level
	case isVariable, strings.HasPrefix(l.name, "-"), l.inQuery() && slices.Contains(settingWords, lower):
		return always
	case l.inQuery(): // ?listing_key=5 names an item
		return ifOpaque
	}
	return never
}

// separates is false for a comparison, a path in code, a host's port and a file's line.
func (l label) separates(text string, i int) bool {
	next := byteAt(text, i+1)
	switch l.separator {
	case '>':
		return l.before == '<' && strings.HasPrefix(text[skip(text, i, inElement):], "</")
	case ':':
		return next != ':' && (!isDigit(next) || l.quoted || !strings.Contains(l.name, "."))
	}
	return next != '='
}

func inElement(c byte) bool { return c != '<' && !isBreak(c) }

func (l label) valueAt(text string, i int) span {
	if l.separator == '>' {
		return span{i, skip(text, i, inElement)}
	}
	if l.inQuery() || l.before == ';' && strings.HasSuffix(strings.ToLower(l.name), "id") { // ;jsessionid=
		return trimmed(text, span{i, skip(text, i, func(c byte) bool { return inWord(c) && !oneOf(c, "&?#") })})
	}
	enclosed, found := enclosedAt(text, i)
	if found {
		return enclosed
	}
	i = skip(text, i, isBlank)
	lower := strings.ToLower(l.name)
	isHeader := strings.Contains(lower, "cookie") || strings.HasSuffix(lower, "authorization")
	end := wordEnd(text, i)
	switch {
	case isHarmless(l.name, trimmed(text, span{i, end}).in(text)), l.quoted:
	case isHeader:
		end = headerEnd(text, i, l.before)
	case l.before == ';': // a connection string's values may have spaces
		spaced := skip(text, end, func(c byte) bool { return isAlnum(c) || c == ' ' })
		if byteAt(text, spaced) == ';' {
			end = spaced
		}
	}
	return trimmed(text, span{i, end})
}

// enclosedAt returns the inside of a string, which may stand on a later line, of a container, or of a call.
func enclosedAt(text string, i int) (inside span, found bool) {
	opening := skip(text, i, isSpace)
	if oneOf(byteAt(text, opening), "bur") { // Python's prefixes
		opening++
	}
	inside, found = quotedAt(text, opening)
	if found {
		return inside, true
	}
	i = skip(text, i, isBlank)
	opening = skip(text, i, inName)
	isContainer := opening == i && oneOf(byteAt(text, i), "{[(<") && !strings.HasPrefix(text[i:], Mask)
	isCall := byteAt(text, opening) == '(' && oneOf(byteAt(text, opening+1), `'"[{`)
	if !isContainer && !isCall {
		return span{}, false
	}
	inside = bracketedAt(text, opening)
	if isAlnum(byteAt(text, inside.end+1)) && !isBreak(text[inside.end]) { // the brackets are a part of a password
		return trimmed(text, span{i, wordEnd(text, inside.end)}), true
	}
	return inside, true
}

// wordEnd lets a value have punctuation in it, unless another name follows that.
func wordEnd(text string, i int) int {
	for ; i < len(text) && inWord(text[i]); i++ {
		if !oneOf(text[i], "&;,") {
			continue
		}
		next := skip(text, i+1, inName)
		if next > i+1 && byteAt(text, next) == '=' {
			break
		}
	}
	return i
}

// headerEnd is the end of the line, or of the string that the header stands in. A cookie's value may have quotes.
func headerEnd(text string, i int, before byte) int {
	for ; i < len(text) && !isBreak(text[i]); i++ {
		if !isQuote(text[i]) {
			continue
		}
		if text[i] == before || text[i-1] != '=' {
			break
		}
		inside, _ := quotedAt(text, i)
		if !isQuote(byteAt(text, inside.end)) {
			return inside.end
		}
		i = inside.end
	}
	return i
}
