package secret

import (
	"slices"
	"strings"
)

// flagValues finds the values of secret flags, in a command line or in a list of arguments.
func flagValues(text string) (found []span) {
	for i := 0; i < len(text); i++ {
		if text[i] != '-' || inName(byteAt(text, i-1)) {
			continue
		}
		end := skip(text, i, inName)
		flag := text[i:end]
		switch {
		case strings.HasPrefix(flag, "-u") && byteAt(text, end) == ':':
			value := span{i + len("-u"), skip(text, end, inWord)}
			found, i = append(found, inLogin(text, trimmed(text, value))...), value.end
		case isLoginFlag(flag):
			value := argumentAt(text, end)
			found, i = append(found, inLogin(text, value)...), value.end
		case byteAt(text, end) != '=' && secrecyOf(flag) > never:
			value := argumentAt(text, end)
			if byteAt(text, value.start) != '-' && isSecretSetting(flag, value.in(text)) {
				found, i = append(found, value), value.end
			}
		}
	}
	return found
}

func isLoginFlag(flag string) bool {
	return slices.Contains([]string{"-u", "-U", "--user", "--proxy-user"}, flag)
}

// argumentAt returns the argument after a flag that ends at i. It is empty if there is none.
func argumentAt(text string, i int) span {
	start := i
	closing := skip(text, i, isEscape)
	if isQuote(byteAt(text, closing)) && byteAt(text, closing+1) == ',' {
		start = closing + len(`",`)
	} else if byteAt(text, i) == '=' {
		start++
	}
	start = skip(text, start, isBlank)
	if start == i {
		return span{i, i}
	}
	inside, quoted := quotedAt(text, start)
	if quoted {
		return inside
	}
	return trimmed(text, span{start, skip(text, start, inWord)})
}
