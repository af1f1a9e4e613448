// Package secret keeps credentials out of logs, errors, stored rows and messages.
package secret

import (
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"crawlwatch/internal/crawl"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// MaxUnscrubbedBytes is how much of a detail is kept until it is scrubbed.
// That is more than is stored, so that a secret on the final cut is still whole.
const MaxUnscrubbedBytes = 4 * crawl.MaxDetailBytes

// Shorter values would mask ordinary words and numbers.
const minLength = 6

var (
	mutex sync.RWMutex
	known []string // longest first, so that a secret inside another cannot split it
)

var readEnvironment = sync.OnceFunc(func() { RegisterEnvironment(os.Environ()) })

// Register makes Scrub remove this value for the rest of the process.
func Register(value string) {
	values := []string{value}
	if strings.Contains(value, "\n") {
		values = strings.Split(value, "\n")
	}
	mutex.Lock()
	defer mutex.Unlock()
	for _, value := range values {
		value = strings.TrimSpace(value)
		if len(value) >= minLength && !strings.Contains(Mask, value) && !slices.Contains(known, value) {
			known = append(known, value)
		}
	}
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
}

// Registered lists the values, for a child process that has to mask them too.
func Registered() []string {
	mutex.RLock()
	defer mutex.RUnlock()
	return slices.Clone(known)
}

// RegisterURL registers a URL that is a credential, and the parts of it that a server may echo.
func RegisterURL(address string) {
	Register(address)
	registerFound(address)
	parsed, err := url.Parse(address)
	if err != nil {
		return
	}
	const shortestSecretPath = 16
	if len(parsed.RequestURI()) >= shortestSecretPath {
		Register(parsed.RequestURI())
	}
}

// Scrub masks registered values, secrets from the environment and text shaped like a credential.
func Scrub(text string) string {
	text = ScrubKnown(text)
	if len(text) < minLength {
		return text
	}
	return maskShapes(text)
}

// ScrubKnown masks only registered values and secrets from the environment.
func ScrubKnown(text string) string {
	readEnvironment()
	mutex.RLock()
	defer mutex.RUnlock()
	for _, value := range known {
		text = strings.ReplaceAll(text, value, Mask)
	}
	return text
}

// Error returns err's text with no URL or secret in it. HTTP errors quote the whole address.
func Error(err error) error {
	if err == nil {
		return nil
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return errors.New(Scrub(err.Error()))
}
