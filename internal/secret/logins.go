package secret

import (
	"net/netip"
	"slices"
	"strings"
)

// inLogin returns the secrets in user:password. A user that has no password, or is opaque, is itself a key.
func inLogin(text string, login span) []span {
	user, password, found := strings.Cut(login.in(text), ":")
	isOwner := isDigits(user) && isDigits(password) // docker run -u 1000:1000
	if !found || isOwner || strings.HasPrefix(password, "//") {
		return nil
	}
	colon := login.start + len(user)
	secrets := []span{{colon + 1, login.end}}
	if password == "" || len(user) >= opaqueLength {
		secrets = append(secrets, span{login.start, colon})
	}
	return secrets
}

// urlLogins finds what stands between a URL's scheme and its host.
func urlLogins(text string) (found []span) {
	for _, slashes := range []string{"://", `:\/\/`} {
		start := 0
		for piece := range strings.SplitSeq(text, slashes) {
			length := 0
			if start > 0 {
				length = userInfoLength(piece[:skip(piece, 0, func(c byte) bool { return !isSpace(c) })])
			}
			login := span{start, start + length}
			if strings.Contains(login.in(text), ":") {
				found = append(found, inLogin(text, login)...)
			} else if length > 0 && !namesUsers(text[:start-len(slashes)]) {
				found = append(found, login)
			}
			start += len(piece) + len(slashes)
		}
	}
	return found
}

// namesUsers reports whether a text ends in a scheme where a login with no password is a user's name, and never a key.
func namesUsers(text string) bool {
	scheme := text[skipBack(text, len(text), isLower):]
	return slices.Contains([]string{"postgres", "postgresql", "mysql", "mariadb"}, scheme)
}

// userInfoLength reads a URL after its slashes. People paste passwords unescaped, so one may hold any character.
func userInfoLength(rest string) int {
	colon := skip(rest, 0, func(c byte) bool { return !oneOf(c, `:/?#"'<>,\`) })
	user := rest[:colon]
	keyLength := max(0, strings.LastIndexByte(user, '@'))
	at := strings.IndexByte(rest[colon:], '@')
	isIPv6 := strings.HasPrefix(user, "[") && !strings.HasPrefix(user, Mask)
	if byteAt(rest, colon) != ':' || at < 0 || isIPv6 {
		return keyLength
	}
	at += colon
	afterPort := skip(rest, colon+1, isDigit)
	if afterPort > colon+1 && oneOf(rest[afterPort], `/?#"',\`) && !hasPort(rest, at+1) {
		return keyLength
	}
	for i := at + 1; i < len(rest) && !oneOf(rest[i], `"',`); i++ {
		if rest[i] == '?' && strings.Contains(rest[at:i], "/") {
			break
		}
		if rest[i] == '@' && rest[i-1] != '/' {
			at = i
		}
	}
	return at
}

// hasPort reports whether host:port begins at i.
func hasPort(text string, i int) bool {
	colon := skip(text, i, inName)
	return colon > i && portAfter(text, colon) != ""
}

// portAfter is empty unless a colon and a port stand at i.
func portAfter(text string, i int) string {
	const shortest, longest = len("80"), len("65535")
	if byteAt(text, i) != ':' {
		return ""
	}
	port := text[i+1 : skip(text, i+1, isAlnum)]
	if !isDigits(port) || len(port) < shortest || len(port) > longest {
		return ""
	}
	return port
}

// bareLogins finds user:password@host:port with no scheme, and the same in a DSN of Go's MySQL driver.
func bareLogins(text string) (found []span) {
	from := 0
	for at := range len(text) {
		if text[at] != '@' || !hasPort(text, at+1) && !strings.HasPrefix(text[at:], "@tcp(") {
			continue
		}
		word := text[from+skipBack(text[from:], at-from, inWord) : at]
		from = skip(text, skip(text, at+1, inName)+1, isDigit) // past the port
		colon := strings.IndexByte(word, ':')
		if colon >= 0 && !strings.Contains(word, "://") && !strings.Contains(word, `:\/`) {
			start := at - len(word) + skipBack(word, colon, inName)
			found = append(found, inLogin(text, span{start, at})...)
		}
	}
	return found
}

// listedLogins finds host:port:user:password, as sellers of proxies list them.
func listedLogins(text string) (found []span) {
	for i := 0; i < len(text); i++ {
		port := portAfter(text, i)
		start := i + len(port) + len("::")
		if port == "" || !oneOf(byteAt(text, start-1), ":@") {
			continue
		}
		colon := skip(text, start, inName)
		host, user := text[skipBack(text, i, inName):i], text[start:colon]
		if byteAt(text, colon) != ':' || colon+1 == len(text) || !inWord(text[colon+1]) || !isProxy(host, port, user) {
			continue
		}
		end := colon
		for end < len(text) && inWord(text[end]) && (text[end] != ',' || !hasPort(text, end+1)) {
			end++
		}
		found, i = append(found, inLogin(text, trimmed(text, span{start, end}))...), end
	}
	return found
}

// isProxy tells the start of such a line from a time, an IPv6 address, and a place in code before a message.
func isProxy(host, port, user string) bool {
	const hexDigits, shortPort = "0123456789abcdefABCDEF", len("443")
	levels := []string{"DEBUG", "INFO", "WARN", "WARNING", "ERROR", "CRITICAL", "FATAL"}
	sourceFiles := []string{"py", "js", "mjs", "cjs", "ts", "go", "rb", "php", "java", "rs", "sh", "log"}
	if host == "" || user == "" || slices.Contains(levels, user) {
		return false
	}
	_, err := netip.ParseAddr(host)
	if err == nil {
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	ending := host[dot+1:]
	switch {
	case ending == "", isDigit(ending[0]), isDigits(user), slices.Contains(sourceFiles, ending):
		return false
	case dot < 0:
		return len(port) > shortPort && strings.Trim(host, hexDigits) != ""
	}
	return len(port) >= shortPort || port == "80"
}
