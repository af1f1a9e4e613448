package logs

import (
	"maps"
	"net/url"
	"strconv"

	"crawlwatch/internal/crawl"
)

const (
	statusDigits     = 3
	firstErrorStatus = 400
	tooManyRequests  = 429
)

// statusCounts counts responses by status. It is an array, since nearly every line of a large log adds to it.
type statusCounts [1000]int64

// statusAt reads the status with which a text begins, or returns 0.
func statusAt(text []byte) (status int) {
	if len(text) < statusDigits || text[0] == '0' || len(text) > statusDigits && isWordByte[text[statusDigits]] {
		return 0
	}
	for _, c := range text[:statusDigits] {
		if !isDigit(c) {
			return 0
		}
		status = status*10 + int(c-'0')
	}
	return status
}

// byName is nil if there are none. It leaves out the responses whose status could not be read.
func (c *statusCounts) byName() map[string]int64 {
	var figures crawl.Figures
	for status, count := range c {
		if count > 0 && status > 0 {
			_ = figures.SetStatus(strconv.Itoa(status), count) // it is three digits
		}
	}
	return figures.Statuses
}

// failures is what a log says of the requests that went wrong.
type failures struct {
	network  map[crawl.ErrorKind]int64
	examples map[crawl.ErrorKind]*crawl.Error
	// first is the address of the first of them. severalSites says that a later one had another host.
	first        *url.URL
	severalSites bool
}

func (f *failures) noteAddress(address string) {
	if f.severalSites {
		return
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "":
	case f.first == nil:
		f.first = parsed
	case parsed.Host != f.first.Host:
		f.severalSites = true
	}
}

// noteError counts an error, if it is one of the network's.
func (f *failures) noteError(found *crawl.Error) {
	if !isNetwork(found.Kind) {
		return
	}
	if f.network == nil {
		f.network, f.examples = map[crawl.ErrorKind]int64{}, map[crawl.ErrorKind]*crawl.Error{}
	}
	f.network[found.Kind]++
	if f.examples[found.Kind] == nil {
		f.examples[found.Kind] = found
	}
}

func (f *failures) counts() map[crawl.ErrorKind]int64 { return maps.Clone(f.network) }

// summarise gives the summary the site, and an example of the commonest network error.
func (f *failures) summarise(summary *Summary) {
	if f.first != nil && !f.severalSites {
		summary.FailingSite = f.first.Host
	}
	var most int64
	for _, kind := range crawl.NetworkKinds {
		if f.network[kind] > most {
			most = f.network[kind]
			summary.Error = new(*f.examples[kind])
		}
	}
}
