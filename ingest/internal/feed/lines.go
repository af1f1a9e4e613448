package feed

import (
	"bytes"
	"errors"
	"fmt"

	"crawlwatch/ingest/internal/tabular"
	"crawlwatch/internal/profile"
)

// linesFormat is a plain list, such as of addresses.
var linesFormat = format{recognises: func(*document) bool { return true }, read: readLines}

// valueField holds an item that is one plain value.
const valueField = "value"

func readLines(d *document) error {
	if !d.isText() {
		return errors.New("it is neither text, nor Parquet, nor an xlsx workbook")
	}
	if d.hasExtension(".parquet", ".xlsx") {
		return fmt.Errorf("it is not the %s file that its name says", extensionOf(d.Path))
	}
	// Any text has lines, so it takes a fitting name, or lines that are single words.
	isList := d.Printed || d.hasExtension("", ".txt", ".lst", ".list", ".out") || !bytes.ContainsAny(d.opening(), " \t")
	if !isList {
		return errors.New("it is not JSON, XML or CSV; a plain list of lines needs a name that ends in .txt")
	}
	d.found = "plain text, an item on each line"
	name := valueField
	if len(d.options.Columns) > 0 {
		name = d.options.Columns[0]
	}
	field, err := d.profiler.Child(d.profiler.Root(), []byte(name))
	if err != nil {
		return fmt.Errorf("feed_columns: %w", err)
	}
	lineEnd := tabular.LineEnd(d.head)
	return d.inOrder(0, func(w *window) error {
		for {
			line, err := w.restOfLine(lineEnd)
			if err != nil || len(line) == 0 {
				return err
			}
			if line[len(line)-1] != lineEnd && w.truncated {
				return errShort
			}
			w.i += len(line)
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !isFence(line) && !bytes.HasPrefix(line, []byte("# ")) {
				d.profiler.Begin()
				d.profiler.Add(field, profile.Text, line)
				d.profiler.Commit(line)
			}
		}
	})
}
