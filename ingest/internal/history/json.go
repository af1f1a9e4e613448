package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/textfile"
)

func (r *reader) readJSON(source io.Reader, array bool) error {
	text := &boundedText{Reader: source}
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
			err = r.emitJSON([]byte(textfile.ToUTF8(raw)))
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

func (r *reader) emitJSON(raw []byte) (err error) {
	if bytes.Contains(raw, []byte(`"job_id"`)) {
		if raw, err = r.fromJobSummary(raw); err != nil {
			return err
		}
	}
	var run crawl.Run
	if err := run.UnmarshalJSON(raw); err != nil {
		return err
	}
	return r.emit(run)
}

var timeInJobID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d{4}-\d\d-\d\d)(?:[_T ](\d\d)[:-]?(\d\d)(?:[:-]?(\d\d))?)?`)
})

// fromJobSummary rewrites {"job_id":"job_2025-04-07_02:00","errors":[],…} as a run. Its id gives the start, in UTC.
func (r *reader) fromJobSummary(raw []byte) ([]byte, error) {
	var job map[string]any
	if err := json.Unmarshal(raw, &job); err != nil || job["job_id"] == nil {
		return raw, err
	}
	id := fmt.Sprint(job["job_id"])
	stamp := timeInJobID().FindStringSubmatch(id)
	if stamp != nil && job["started_at"] == nil && job["finished_at"] == nil {
		job["started_at"] = fmt.Sprintf("%sT%02s:%02s:%02s", stamp[1], stamp[2], stamp[3], stamp[4])
	}
	if job["source"] == nil && r.Source == "" && stamp != nil {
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
	if status := fmt.Sprint(job["status"]); strings.HasPrefix(status, "partial") {
		job["status"] = crawl.OK // it ran to its end, and its errors are counted
	}
	job["notes"] = notes
	return json.Marshal(job)
}
