package feed

import (
	"path/filepath"
	"slices"
	"strings"

	"crawlwatch/internal/textfile"
)

// format is one way in which items are written.
type format struct {
	// recognises goes by the content, and by the name only where that is not enough.
	recognises func(*document) bool
	// read hands the items to the document's profiler, and says where it found them.
	read func(*document) error
}

// formats are tried in this order. The last takes whatever is left, or refuses it.
var formats = []format{refusedFormat, parquetFormat, zipFormat, tarFormat, wholeFormat, webPageFormat, xmlFormat, jsonFormat, csvFormat, linesFormat}

// extensionOf looks past that of a compression.
func extensionOf(path string) string {
	return strings.ToLower(filepath.Ext(textfile.PlainName(path)))
}

// feedExtensions are those of the files that are looked for in a folder.
var feedExtensions = slices.Concat(jsonExtensions, csvExtensions, []string{".xml", ".rss", ".atom", ".xlsx", ".parquet"})

// HasFeedExtension is false for a saved page or a text.
func HasFeedExtension(path string) bool { return slices.Contains(feedExtensions, extensionOf(path)) }
