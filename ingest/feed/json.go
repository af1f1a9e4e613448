package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/ingest/tabular"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

// jsonFormat is JSON and JSON Lines. An outline is drawn first, to find the items, and then they are read.
var jsonFormat = format{recognises: isJSON, read: readJSON}

var (
	jsonLinesExtensions = []string{".jl", ".jsonl", ".ndjson", ".jsonlines"}
	jsonExtensions      = append([]string{".json", ".geojson"}, jsonLinesExtensions...)
)

// geoJSONKeys say where GeoJSON keeps its items, by the type of the document.
var geoJSONKeys = map[string]string{"FeatureCollection": "features", "Feature": outline.WholeKey}

func isJSON(d *document) bool {
	if startsJSON(d.opening()) || d.hasExtension(jsonExtensions...) {
		return true
	}
	return d.Printed && slices.ContainsFunc(bytes.Split(d.head, []byte{'\n'}), startsJSON)
}

// isDatasetFile recognises Crawlee's 000000001.json, which is one item whatever lists it holds.
func isDatasetFile(path string) bool {
	const digits = 9
	number, isJSON := strings.CutSuffix(textfile.PlainName(filepath.Base(path)), ".json")
	return isJSON && len(number) == digits && strings.Trim(number, "0123456789") == ""
}

// jsonPlan is how a JSON text is to be read.
type jsonPlan struct {
	outline.Place
	// lines says that the values at the top level are the entries of a list, as in JSON Lines.
	lines bool
}

func readJSON(d *document) error {
	plan, err := planJSON(d)
	if err != nil {
		return err
	}
	if d.Printed && d.options.Key == "" && isLog(plan.Sample) {
		return errors.New("it is a logger's records, and no items; send those to standard error")
	}
	d.place, d.found, d.damage = plan.Place, plan.describe(), badAppend(d)
	atTheTop := len(plan.Path) == 0
	if atTheTop && plan.Layout == outline.Entries && objectsOnAllCores(d) {
		return nil
	}
	r := &jsonReader{Profiler: d.profiler, printed: d.Printed, rows: plan.HoldsRows(), recordsOnly: plan.IsKeyedRecords()}
	if r.rows {
		r.cellNames, r.headerRows = cellNames(plan.Place, d.options.Columns)
	}
	if r.headerRows > 0 {
		d.found += ", whose first row names the fields"
	}
	lines := &jsonLines{jsonReader: r, opening: plan.opening()}
	visit := func() error { return r.follow(plan.Path, plan.Layout, 0) }
	if atTheTop && (plan.lines && plan.Layout != outline.None || plan.Layout == outline.Each) {
		visit = lines.line
	}
	err = d.inOrder(0, func(w *window) error {
		r.window = w
		return r.eachValue(visit)
	})
	if r.chatter > 0 {
		d.notes = append(d.notes, text.Plural(r.chatter, "line")+" of other output left out")
	}
	d.damage = cmp.Or(d.damage, r.flaw)
	return cmp.Or(lines.verdict(d), err)
}

// badAppend finds the damage that lies where a run has added to the file, and so in neither part alone.
func badAppend(d *document) error {
	if d.Offset == 0 || textfile.PlainName(d.Path) != d.Path {
		return nil
	}
	head, _ := d.headAt(0) // the part that was added has been read
	head = bytes.TrimSpace(head)
	last := make([]byte, 2) // a line end in UTF-16 has a zero beside it
	_, _ = d.Content.ReadAt(last, max(0, d.Offset-int64(len(last))))
	onNewLine := bytes.ContainsAny(last, "\r\n") && last[1] != ']' || d.head[0] == '\n' || d.head[0] == '\r'
	if !onNewLine || len(head) > 0 && opensLongList(head) {
		return fmt.Errorf("where this run began to append: %w", syntaxError(secondDocument))
	}
	return nil
}

// isLog recognises the records that a logger writes as JSON.
func isLog(sample *outline.Node) bool {
	has := func(record *outline.Node, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return record.Member(key) != nil })
	}
	return len(sample.Entries) > 0 && !slices.ContainsFunc(sample.Entries, func(record *outline.Node) bool {
		return !has(record, "level", "levelname") || !has(record, "msg", "message", "event")
	})
}

func planJSON(d *document) (jsonPlan, error) {
	if isDatasetFile(d.Path) && bytes.HasPrefix(d.opening(), []byte{'{'}) {
		return jsonPlan{Place: outline.Place{Layout: outline.Each, Sample: &outline.Node{}}}, nil
	}
	var values []*outline.Node
	err := d.inOrder(0, func(w *window) (err error) {
		outliner := jsonOutliner{jsonReader: &jsonReader{window: w, printed: d.Printed}, feedKey: d.options.Key}
		values, err = outliner.values()
		return err
	})
	_, isCut := errors.AsType[cutOff](err)
	_, isDamage := errors.AsType[syntaxError](err)
	lines := areLines(d, values)
	if err != nil && !isCut && (!isDamage || !lines) {
		return jsonPlan{}, err
	}
	if err != nil && lines && len(values) > 0 {
		values = values[:len(values)-1]
	}
	root := &outline.Node{Kind: profile.List, Size: len(values), Entries: values}
	if !lines && len(values) > 0 {
		root = values[0]
	}
	hints := d.hints()
	hints.Lenient = len(values) > 0 && values[0].Kind == profile.List
	kind := root.Member("type")
	if root.Kind == profile.List && len(root.Entries) > 0 {
		kind = root.Entries[0].Member("type")
	}
	if kind != nil {
		hints.Standard = geoJSONKeys[kind.Text]
	}
	if d.LastItems > 0 && root.Kind == profile.List {
		hints.Standard = outline.WholeKey
	}
	place, err := outline.Find(root, hints)
	return jsonPlan{Place: place, lines: lines}, err
}

// areLines tells JSON Lines from one document, and from the several lists of plain values that appending leaves.
func areLines(d *document, values []*outline.Node) bool {
	named := d.Lines || d.hasExtension(jsonLinesExtensions...)
	if len(values) > 1 {
		return named || values[0].Kind != profile.List || values[0].Size == values[1].Size
	}
	first, rest, _ := bytes.Cut(d.opening(), []byte{'\n'})
	second, rest, _ := bytes.Cut(rest, []byte{'\n'})
	third, _, _ := bytes.Cut(rest, []byte{'\n'})
	isItem := func(line []byte) bool { return !d.Printed && bytes.HasPrefix(line, []byte{'{'}) && json.Valid(line) }
	first = bytes.TrimSpace(first)
	if len(first) > 1 && !bytes.HasSuffix(first, []byte{'['}) {
		return named || isItem(second)
	}
	// It opens a document of several lines, unless it is a torn line with whole ones after it.
	return bytes.HasPrefix(first, []byte{'{'}) && isItem(second) && isItem(third)
}

func (p jsonPlan) describe() string {
	switch {
	case p.lines && len(p.Path) == 0:
		return "JSON Lines, an item on each line"
	case p.lines:
		return "JSON Lines, " + p.String() + " in each line"
	}
	return "JSON, " + p.String()
}

// opening is what the items at the top level begin with.
func (p jsonPlan) opening() byte {
	if !p.lines || len(p.Sample.Entries) == 0 {
		return '{'
	}
	switch p.Sample.Entries[0].Kind {
	case profile.List:
		return '['
	case profile.Text:
		return '"'
	default:
		return '{'
	}
}

// cellNames are for items that are rows. They come from feed_columns, from beside the rows, or from the first row.
func cellNames(place outline.Place, given []string) (names []string, headerRows int) {
	var rows [][]string
	for _, row := range place.Sample.Entries {
		if row.Kind != profile.List {
			break
		}
		cells := make([]string, len(row.Entries))
		for i, cell := range row.Entries {
			cells[i] = cell.Text
		}
		rows = append(rows, cells)
	}
	isValue := func(cell *outline.Node) bool { return cell.Kind != profile.Text }
	mayBeHeader := len(rows) > 0 && len(place.Names) == 0 && !slices.ContainsFunc(place.Sample.Entries[0].Entries, isValue)
	if mayBeHeader && tabular.JudgeHeader(rows) == tabular.IsHeader {
		names, headerRows = rows[0], 1
	} else {
		names = place.Names
	}
	if len(given) > 0 {
		names = given
	}
	return names, headerRows
}
