package history

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	quick "github.com/segmentio/encoding/json"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

// readJSONLines takes an object from each line, which is quicker than the decoder. That takes over at any other line.
func (r *reader) readJSONLines(source *bufio.Reader) error {
	for before := 0; ; before++ {
		line, err := source.ReadSlice('\n')
		object := bytes.Trim(line, " \t\r\n")
		isCut := errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull)
		switch {
		case isCut, err == nil && len(object) > 0 && !quick.Valid(object):
			return r.readJSON(&boundedText{Reader: io.MultiReader(bytes.NewReader(line), source), lines: before}, false)
		case err == nil && len(object) > 0:
			err = r.emit(row{line: before + 1, json: bytes.Clone(object)})
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", before+1, err)
		}
	}
}

func (r *reader) readJSON(text *boundedText, array bool) error {
	decoder := json.NewDecoder(text)
	if array {
		_, _ = decoder.Token() // the bracket that was seen
	}
	for decoder.More() {
		var raw json.RawMessage
		line := text.startRow(decoder.InputOffset())
		err := decoder.Decode(&raw)
		if err == nil {
			line = text.startRow(decoder.InputOffset() - int64(len(raw)))
			err = r.emit(row{line: line, json: raw})
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	line := text.startRow(decoder.InputOffset())
	_, err := decoder.Token()
	if array && err == nil {
		_, err = decoder.Token()
	} else if array {
		return fmt.Errorf("line %d: the array is not closed", line)
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("line %d: %w", line, errors.Join(errors.New("expected a run or the end of the file"), err))
	}
	return nil
}

func (o Options) parse(_ context.Context, rows []row) ([]row, error) {
	for i := range rows {
		row := &rows[i]
		if !utf8.Valid(row.json) {
			row.json = []byte(textfile.ToUTF8(row.json))
		}
		if row.json != nil {
			row.err = o.parseRun(row.json, &row.run)
		}
	}
	return rows, nil
}

func (o Options) parseRun(raw []byte, run *crawl.Run) (err error) {
	if bytes.Contains(raw, []byte(`"job_id"`)) {
		raw, err = o.fromJobSummary(raw)
	}
	if err != nil {
		return err
	}
	return run.UnmarshalJSON(raw)
}

var timeInJobID = text.Pattern(`(\d{4}-\d\d-\d\d)(?:[_T ](\d\d)[:-]?(\d\d)(?:[:-]?(\d\d))?)?`)

// fromJobSummary rewrites {"job_id":"job_2025-04-07_02:00","errors":[],…} as a run. Its id gives the start, in UTC.
func (o Options) fromJobSummary(raw []byte) ([]byte, error) {
	var job map[string]any
	err := json.Unmarshal(raw, &job)
	if err != nil || job["job_id"] == nil {
		return raw, err
	}
	id := fmt.Sprint(job["job_id"])
	stamp := timeInJobID().FindStringSubmatch(id)
	if stamp != nil && job["started_at"] == nil && job["finished_at"] == nil {
		job["started_at"] = fmt.Sprintf("%sT%02s:%02s:%02s", stamp[1], stamp[2], stamp[3], stamp[4])
	}
	if job["source"] == nil && o.Source == "" && stamp != nil {
		prefix, _, _ := strings.Cut(id, stamp[0])
		job["source"] = strings.TrimRight(prefix, "_- ")
	}
	if job["run_id"] == nil {
		job["run_id"] = id
	}
	var notes []string
	if sites, listed := job["scraped_sites"].([]any); listed {
		notes = append(notes, "scraped sites: "+strings.Trim(fmt.Sprint(sites), "[]"))
	}
	if messages, listed := job["errors"].([]any); listed {
		job["errors"] = len(messages)
		for _, message := range messages {
			notes = append(notes, fmt.Sprint("error: ", message))
		}
	}
	status := fmt.Sprint(job["status"])
	if strings.HasPrefix(status, "partial") {
		job["status"] = crawl.OK // it ran to its end, and its errors are counted
	}
	job["notes"] = notes
	return json.Marshal(job)
}
