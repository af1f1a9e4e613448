package feed

import (
	"errors"
	"fmt"
	"html"
	"strings"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

// webPageFormat is what a scraper saves when a site answers its download with an error or a captcha.
var webPageFormat = format{
	recognises: func(d *document) bool {
		opening := d.opening()
		return len(opening) > 0 && opening[0] == '<' && pageStart().Match(opening[:min(len(opening), textfile.SniffBytes)])
	},
	read: refuseWebPage,
}

var errWebPage = errors.New("it is an HTML web page")

var (
	pageStart = text.Pattern(`(?is)^(<\?.*?\?>|<!--.*?-->|\s)*<(!doctype\s+html|html|head|body|title|script|meta|h1|div|br)[\s/>]`)
	pageTitle = text.Pattern(`(?i)<(?:title|h1)(?:\s[^>]*)?>([^<]*[^<\s][^<]*)<`)
)

func refuseWebPage(d *document) error {
	const maxTitleBytes = 120
	if d.mayBeWhole() {
		return outline.Rivals{outline.WholeKey}
	}
	match := pageTitle().FindSubmatch(d.head)
	if match == nil {
		return fmt.Errorf("%w, with no items", errWebPage)
	}
	title := strings.Join(strings.Fields(html.UnescapeString(textfile.ToUTF8(match[1]))), " ")
	return fmt.Errorf("%w titled %q, with no items", errWebPage, text.Clip(title, maxTitleBytes))
}
