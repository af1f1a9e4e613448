package secret

import (
	"slices"
	"strings"
	"unicode"
)

// secrecy is how surely a name says that its value is a secret.
type secrecy int

const (
	never     secrecy = iota
	ifOpaque          // "session" may hold a year as well as a token
	ifSetting         // "shop_key" is a credential as a variable or a flag, and an identity as a field
	always
)

// A value this long is taken to be random, and not chosen by a person.
const opaqueLength = 16

var (
	// secretWords also count at the end of a word, as in PGPASSWORD and csrftoken.
	secretWords = []string{
		"token", "secret", "cookie", "cookies", "cookiejar", "credential", "credentials", "authorization",
		"signature", "sessionid", "sessid", "pwd", "passphrase", "passcode",
	}
	settingWords = []string{"key", "keys", "pass", "auth", "sig", "tokens", "secrets", "dsn", "webhook"}
	// These say of a key that it opens something, and those that it does not.
	opening = []string{
		"api", "access", "secret", "private", "routing", "auth", "app", "client", "account", "subscription", "session",
		"signing", "encryption", "ssh", "master", "admin", "user", "proxy", "db", "smtp",
	}
	ordering = []string{"public", "primary", "foreign", "unique", "sort", "cache", "partition"}
	// A password's hash is as secret as the password. Whether there is one, or what is wrong with it, is not.
	forms     = []string{"hash", "digest", "value", "string", "str", "hex", "b", "base", "header", "jar", "dict", "v"}
	questions = []string{"no", "is", "has", "use", "with", "without", "skip", "needs", "requires"}
	remarks   = []string{"error", "exception", "count", "length", "enabled", "required", "at"}
)

// isNestedInSecret reports whether a field's path, such as cookies.sid, leads through a secret.
func isNestedInSecret(path string) bool {
	parents := strings.Split(path, ".")
	return slices.ContainsFunc(parents[:len(parents)-1], func(name string) bool { return secrecyOf(name) == always })
}

// secrecyOf goes by a name's last word, which says what the thing is: token_price is a price.
func secrecyOf(name string) secrecy {
	words := wordsOf(name)
	for len(words) > 1 && slices.Contains(forms, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return never
	}
	last := words[len(words)-1]
	switch {
	case slices.Contains(questions, words[0]), slices.Contains(remarks, last):
		return never
	case endsSecret(last), last == "auth", last == "pass" && len(words) == 1:
		return always
	}
	found, previous := never, ""
	if last == "session" || last == "sid" {
		found = ifOpaque
	}
	for _, word := range words {
		switch {
		case strings.Contains(word, "passw"), opens(word), opens(previous + word), previous+word == "sessionid":
			return always
		case slices.Contains(ordering, previous):
		case endsSecret(word), slices.Contains(settingWords, word), previous+word == "heartbeaturl":
			found = ifSetting
		}
		previous = word
	}
	return found
}

func endsSecret(word string) bool {
	return slices.ContainsFunc(secretWords, func(end string) bool { return strings.HasSuffix(word, end) })
}

// opens knows "apikey" and "dbpass", also after a brand's name.
func opens(word string) bool {
	for _, end := range []string{"key", "keys", "pass"} {
		kind, found := strings.CutSuffix(word, end)
		if found && (slices.Contains(opening, kind) || strings.HasSuffix(kind, "api")) {
			return true
		}
	}
	return false
}

// wordsOf splits X-Api-Key, api_key2 and APIKey alike, into lower case.
func wordsOf(name string) (words []string) {
	for _, run := range strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) }) {
		start := 0
		for i := 1; i < len(run); i++ {
			beginsWord := isLower(run[i-1]) || i+1 < len(run) && isLower(run[i+1])
			if isUpper(run[i]) && beginsWord {
				words, start = append(words, strings.ToLower(run[start:i])), i
			}
		}
		words = append(words, strings.ToLower(run[start:]))
	}
	return words
}

// isSecretSetting reports whether a variable or a flag holds a secret.
func isSecretSetting(name, value string) bool {
	level := secrecyOf(name)
	return (level >= ifSetting || level == ifOpaque && len(value) >= opaqueLength) && !isHarmless(name, value)
}

// isHarmless reports whether a value is a switch, a small count or the place where the secret is kept.
func isHarmless(name, value string) bool {
	const longestSwitch, longestCount = len("undefined"), 2
	if len(value) <= longestCount && isDigits(value) || value == "" {
		return true
	}
	switches := []string{"true", "false", "null", "none", "nil", "undefined"}
	if len(value) <= longestSwitch && slices.Contains(switches, strings.ToLower(value)) {
		return true
	}
	// The name must agree, since one base64 key in 64 begins with a slash.
	words := wordsOf(name)
	isPlace := len(words) > 0 && slices.Contains([]string{"file", "path", "dir", "sock", "home"}, words[len(words)-1])
	return value[0] == '/' && (isPlace || name == "PWD" || name == "OLDPWD")
}

// IsLabel reports whether a field's name, such as api_key, says that its values are secrets.
func IsLabel(name string) bool {
	labelled := name + "=value"
	return maskShapes(labelled) != labelled
}

// MayName reports whether a flag or a variable may hold a secret or a login, however short or plain its value.
func MayName(name string) bool {
	short := []string{"pw", "pin", "otp", "totp", "cvv", "user", "username", "login"}
	return secrecyOf(name) > never || slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(short, word) })
}
