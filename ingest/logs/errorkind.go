package logs

import (
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// errorWords is how Python, Twisted, Node, Chromium and Go name each kind of error. The first kind that fits counts:
// a proxy's error quotes the refusal behind it.
var errorWords = []struct {
	kind  crawl.ErrorKind
	words []string
}{
	{crawl.ErrorMemory, []string{"memoryerror", "out of memory", "cannot allocate memory"}},
	{crawl.ErrorDiskFull, []string{"no space left on device", "disk quota exceeded", "database or disk is full"}},
	{crawl.ErrorProxy, []string{
		"proxyerror", "proxyconnect", "tunnelerror", "connect tunnel", "proxy responded", "err_proxy_", "err_tunnel_",
	}},
	{crawl.ErrorDNS, []string{
		"dnslookuperror", "dns lookup failed", "cannotresolvehost", "getaddrinfo", "name or service not known",
		"failure in name resolution", "nameresolutionerror", "err_name_not_resolved", "no such host",
	}},
	{crawl.ErrorRefused, []string{
		"connectionrefused", "connection refused", "connection was refused", "econnrefused", "err_connection_refused",
		"no route to host", "network is unreachable", "ehostunreach", "enetunreach",
	}},
	{crawl.ErrorTLS, []string{
		"sslerror", "ssl.error", "certificate verify failed", "self-signed certificate", "certificate has expired",
		"err_cert_", "err_ssl_", "x509: ",
	}},
	{crawl.ErrorTimeout, []string{
		"twisted.internet.error.timeouterror", "tcptimedout", "downloadtimeout", "took longer than", "etimedout",
		"connection timed out", "readtimeout", "connecttimeout", "request timed out", "err_timed_out", "i/o timeout",
		"page.goto: timeout", "client.timeout exceeded",
	}},
	{crawl.ErrorReset, []string{
		"responseneverreceived", "responsefailed", "connectionlost", "connectiondone", "connection reset", "econnreset",
		"socket hang up", "remotedisconnected", "err_connection_reset", "err_empty_response",
	}},
}

// statusInError is how HTTP clients complain of a response. It has one group for each way.
var statusInError = text.Pattern(`^([45]\d\d) [-A-Z]|\b([45]\d\d) (?:Client|Server) Error|received ([45]\d\d) status code|` +
	`(?:HTTP Error|(?:Client|Server) error|ClientResponseError:|[Rr]esponse code|status code:?) '?([45]\d\d)\b`)

var addressInError = text.Pattern(`://|host=|\w:\d{2,5}\b|port \d`)

// errorIn tells what kind of error a line is about.
func errorIn(line string) *crawl.Error {
	found := &crawl.Error{Kind: crawl.ErrorException, Line: text.Clip(strings.TrimSpace(line), secret.MaxUnscrubbedBytes)}
	// An error page may be quoted after its status, and say anything.
	groups := statusInError().FindStringSubmatch(found.Line)
	if groups != nil {
		found.Kind = crawl.ErrorStatus
		found.Status, _ = strconv.Atoi(strings.Join(groups[1:], "")) // it is three digits
		return found
	}
	lower := strings.ToLower(found.Line)
	for _, row := range errorWords {
		if slices.ContainsFunc(row.words, func(word string) bool { return strings.Contains(lower, word) }) {
			found.Kind = row.kind
			break
		}
	}
	found.Unplaced = found.Kind == crawl.ErrorRefused && !addressInError().MatchString(found.Line)
	return found
}

func isNetwork(kind crawl.ErrorKind) bool { return slices.Contains(crawl.NetworkKinds, kind) }

// DiskFullIn returns the error in a line, if that is a full disk.
func DiskFullIn(line string) *crawl.Error {
	found := errorIn(line)
	if found.Kind != crawl.ErrorDiskFull {
		return nil
	}
	return found
}
