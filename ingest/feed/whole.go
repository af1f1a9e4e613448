package feed

import (
	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/profile"
)

// wholeFormat is a saved page or text that is one item. Nothing in it shows that, so it takes a feed_key.
var wholeFormat = format{
	recognises: func(d *document) bool {
		return d.options.Key == outline.WholeKey && d.hasExtension(documentExtensions...) && !startsJSON(d.opening())
	},
	read: readWhole,
}

var documentExtensions = []string{".html", ".htm", ".md", ".txt"}

// mayBeWhole reports whether the user is to be told of this format.
func (d *document) mayBeWhole() bool {
	return d.files > 1 && d.options.Key == "" && d.hasExtension(documentExtensions...)
}

func readWhole(d *document) error {
	field, err := d.profiler.Child(d.profiler.Root(), []byte(valueField))
	if err != nil {
		return err
	}
	d.place, d.found = outline.Place{Layout: outline.Each, Named: true}, "text, the whole file is one item"
	d.profiler.Begin()
	d.profiler.Add(field, profile.Text, d.head)
	d.profiler.Commit(d.head)
	return nil
}
