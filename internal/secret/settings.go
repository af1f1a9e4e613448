package secret

import (
	"net/url"
	"strings"
)

// RegisterEnvironment registers the secrets in NAME=value pairs: by their names, and by the structure of their values.
func RegisterEnvironment(pairs []string) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if isSecretSetting(name, value) {
			Register(value)
		}
		registerFound(value)
	}
}

// RegisterArguments registers the secrets in a command's arguments, so that they are masked wherever it echoes them.
func RegisterArguments(args []string) {
	for i, arg := range args {
		registerFound(arg)
		name, value, assigns := strings.Cut(arg, "=")
		takesNext := !assigns && strings.HasPrefix(arg, "-") && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-")
		if takesNext {
			value = args[i+1]
		}
		if takesNext && isLoginFlag(name) {
			for _, s := range inLogin(value, span{0, len(value)}) {
				Register(s.in(value))
			}
		}
		if skip(name, 0, inName) == len(name) && isSecretSetting(name, value) {
			registerWithParts(value)
		}
	}
}

// registerFound registers what Scrub would mask in a text, so that it is masked outside that structure too.
func registerFound(text string) {
	for _, s := range findSecrets(text) {
		value := s.in(text)
		// In postgres://shop@db, the user is a word that the output may have for other reasons.
		isUser := byteAt(text, s.start-1) == '/' && byteAt(text, s.end) == '@'
		if isUser && !looksRandom(value) {
			continue
		}
		registerWithParts(value)
		decoded, err := url.PathUnescape(value)
		if err == nil {
			Register(decoded)
		}
	}
}

// registerWithParts also registers each token in a header, a login or a set of cookies.
func registerWithParts(value string) {
	Register(value)
	if strings.Contains(value, "://") {
		return
	}
	for _, part := range strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(` "';,:=`, c) }) {
		if looksRandom(part) {
			Register(part)
		}
	}
}

func looksRandom(value string) bool {
	return len(value) >= opaqueLength || strings.ContainsAny(value, "0123456789")
}
