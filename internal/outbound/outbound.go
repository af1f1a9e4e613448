// Package outbound makes HTTP requests to URLs that are secrets, and keeps them out of every error.
package outbound

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

const (
	// Timeout bounds one request.
	Timeout       = 10 * time.Second
	maxReplyBytes = 1 << 20
	maxRedirects  = 5
)

// Client follows no redirect that would turn a POST into a GET, since that drops the message and may answer 200.
var Client = &http.Client{
	Timeout: Timeout,
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		next.Header.Del("Referer")
		if next.Method != via[0].Method || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

// StatusError is an answer other than success.
type StatusError struct {
	Code       int
	Body       string
	RetryAfter time.Duration
	Transient  bool // whatever the code says
}

func (e *StatusError) Error() string {
	const scrubbedBytes, quotedBytes = 2000, 200
	body := text.Line(secret.Scrub(text.Clip(e.Body, scrubbedBytes)))
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, text.Clip(body, quotedBytes)))
}

// Temporary reports whether the same request may succeed soon.
func (e *StatusError) Temporary() bool {
	return e.Transient || e.Code >= 500 || e.Code == http.StatusTooManyRequests || e.Code == http.StatusRequestTimeout
}

// CheckURL refuses anything but an http or https URL, without quoting it.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("the URL must begin with https:// or http://")
	}
	return nil
}

// Do sends a request and returns the body of a 2xx answer.
func Do(ctx context.Context, method, address string, header http.Header, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, errors.Join(CheckURL(address), errors.New("the request cannot be made"))
	}
	request.Header.Set("User-Agent", "crawlwatch")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, values := range header {
		request.Header[name] = values
	}
	response, err := Client.Do(request)
	if err != nil {
		return nil, secret.Error(err)
	}
	return Read(response)
}

// Read consumes an answer, and returns a StatusError unless it is a 2xx.
func Read(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode/100 == 2 {
		return reply, secret.Error(err)
	}
	return nil, &StatusError{Code: response.StatusCode, Body: string(reply), RetryAfter: retryAfter(response.Header)}
}

// retryAfter reads seconds or a time. It is 0 if the answer gives neither.
func retryAfter(header http.Header) time.Duration {
	const longest = 24 * time.Hour
	wait := header.Get("Retry-After")
	seconds, err := strconv.ParseFloat(wait, 64)
	if err == nil && seconds > 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
	}
	at, err := http.ParseTime(wait)
	if err != nil {
		return 0
	}
	return time.Until(at)
}

// IsWebPage recognises the catch-all page that a wrong path gets, often with status 200.
func IsWebPage(reply []byte) bool {
	const headBytes = 100
	start := strings.ToLower(strings.TrimSpace(string(reply[:min(len(reply), headBytes)])))
	return strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html")
}
