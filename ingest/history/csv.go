package history

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"crawlwatch/ingest/tabular"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

var nullSpellings = []string{"null", "none", "nan", "n/a", "na", "#n/a", "-", `\n`}

var (
	textColumns  = []string{"run_id", "job_id", "source", "status", "reason", "batch"}
	timeColumns  = []string{"started_at", "finished_at"}
	countColumns = append([]string{"exit_code"}, crawl.CountNames...)
)

func (r *reader) readCSV(source *bufio.Reader, head []byte) error {
	layout, err := tabular.Sniff(head)
	if err != nil {
		return fmt.Errorf("line 1: %w", err)
	}
	names := make([]string, len(layout.Header))
	for i, cell := range layout.Header {
		names[i] = strings.ReplaceAll(tabular.Name(cell), "-", "_")
		prefix, field, _ := strings.Cut(tabular.Name(cell), ".")
		if prefix == "null" || prefix == "nulls" {
			names[i] = "nulls." + field
		}
	}
	known := slices.Concat(textColumns, timeColumns, countColumns)
	linesBefore := strings.Count(string(head[:layout.End]), string(layout.LineEnd))
	if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(known, name) }) {
		return fmt.Errorf("line %d: the header has none of the columns %s", max(linesBefore, 1), strings.Join(known, ", "))
	}
	_, _ = source.Discard(layout.End) // it has been peeked at
	text := &boundedText{Reader: source}
	if layout.LineEnd == '\r' {
		text.Reader = returnsAsLineEnds{source}
	}
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = rune(layout.Delimiter), -1, layout.Delimiter != '\t'
	for {
		line := text.startRow(rows.InputOffset())
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if syntax, is := errors.AsType[*csv.ParseError](err); is {
			line, err = syntax.StartLine, syntax.Err
		} else if err == nil {
			line, _ = rows.FieldPos(0)
			err = r.emitRow(linesBefore+line, names, cells, layout.Delimiter)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", linesBefore+line, err)
		}
	}
}

type returnsAsLineEnds struct{ io.Reader }

func (r returnsAsLineEnds) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	copy(buffer, bytes.ReplaceAll(buffer[:n], []byte{'\r'}, []byte{'\n'}))
	return n, err
}

// lacksItsTime reports whether nothing places a row among others that have a time.
func lacksItsTime(names []string, run map[string]any) bool {
	isTime := func(name string) bool { return slices.Contains(timeColumns, name) }
	placed := run["run_id"] != nil || run["job_id"] != nil || run["started_at"] != nil || run["finished_at"] != nil
	return slices.ContainsFunc(names, isTime) && !placed
}

// emitRow turns a row into the JSON form of a run, so that both are read by one set of rules.
func (r *reader) emitRow(line int, names, cells []string, delimiter byte) error {
	run, nulls := map[string]any{}, map[string]string{}
	repeatsHeader := true
	for i, cell := range cells {
		cell = strings.TrimSpace(textfile.ToUTF8([]byte(cell)))
		if cell == "" {
			continue
		}
		if i >= len(names) {
			return fmt.Errorf("the row has more cells than the header's %d", len(names))
		}
		name := names[i]
		if tabular.Name(cell) == name {
			continue
		}
		repeatsHeader = false
		field, isNull := strings.CutPrefix(name, "nulls.")
		var err error
		switch {
		case slices.Contains(nullSpellings, strings.ToLower(cell)) && name != "source" && name != "run_id":
		case slices.Contains(textColumns, name):
			run[name] = cell
		case slices.Contains(timeColumns, name):
			run[name], err = plainTime(cell, r.DateOrder)
		case name == "nulls", name == crawl.FigureStatuses, name == "exit_code":
			run[name] = json.RawMessage(strings.TrimSuffix(cell, ".0"))
			if !json.Valid([]byte(cell)) {
				err = fmt.Errorf("%q is not JSON", text.Excerpt(cell))
			}
		case isNull:
			nulls[field], err = plainNumber(cell, delimiter, true)
		case slices.Contains(countColumns, name), name == "duration_sec":
			run[name], err = plainNumber(cell, delimiter, name != "duration_sec")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if repeatsHeader { // or is blank
		return nil
	}
	if lacksItsTime(names, run) {
		return errors.New("the row has no time and no id, so it may be a total or a note; give it one, or remove it")
	}
	if len(nulls) > 0 {
		run["nulls"] = nulls
	}
	raw, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return r.emit(row{line: line, json: raw})
}
