package server

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"crawlwatch/internal/text"
)

// peekLimit is how long a refused client may take over the start of its body.
const peekLimit = time.Second

// refusedReport is what a refused request says of its first run or heartbeat, none of it checked.
type refusedReport struct {
	source string
	at     time.Time
	ofRun  bool // it has a run's id
	// doubtful marks a request that any crawler might make.
	doubtful bool
}

// reportIn is false for a request that leaves nothing unstored.
func reportIn(route string, r *request, refused *refusal) (report refusedReport, isReport bool) {
	switch route {
	case "ping":
		return reportInPing(r)
	case "runs", "heartbeats":
		report = peek(unpackedStart(r.start()))
	default:
		return report, false
	}
	switch {
	case r.culprit != "":
		report.source = r.culprit
	case refused.status == http.StatusConflict && r.lastSource != report.source:
		report.source = "" // the other sources' runs were stored, and it is not known whose was not
	}
	return report, route == "runs" || !report.ofRun // a wrapper's run tells more than its pulse
}

func reportInPing(r *request) (report refusedReport, isReport bool) {
	action := strings.TrimSuffix(r.PathValue("action"), "/")
	_, notCode := strconv.ParseUint(action, 10, 8)
	if action == "" || action == "start" || action == "fail" || notCode == nil {
		report.source = r.PathValue("source")
	}
	figures, _ := figuresOfQuery(r.URL.Query())
	report.doubtful = action == "" && r.Method != http.MethodPost && figures.Items == nil
	return report, action != "log"
}

// start is the first part of the body, even of a request that was refused before that was read.
func (r *request) start() io.Reader {
	if r.head != nil || r.ContentLength == 0 {
		return bytes.NewReader(r.head)
	}
	_ = http.NewResponseController(r.w).SetReadDeadline(time.Now().Add(peekLimit)) // the server's own limit stands behind it
	return io.LimitReader(r.Body, largeBodyBytes)
}

// unpackedStart goes by the content, since a missing Content-Encoding may be why the report was refused.
func unpackedStart(start io.Reader) io.Reader {
	buffered := bufio.NewReader(start)
	first, _ := buffered.Peek(len(gzipMagic)) // a shorter body is no gzip
	if !isGzip(first) {
		return buffered
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return http.NoBody
	}
	return io.LimitReader(unpacked, largeBodyBytes)
}

// peek reads as much of the first entry as makes sense.
func peek(body io.Reader) (report refusedReport) {
	const bufferBytes = 4096
	var started, finished time.Time
	readEntry := func(d *jx.Decoder) error {
		return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
			switch string(key) {
			case "source":
				report.source, err = readScalar(d)
			case "run_id":
				var id string
				id, err = readScalar(d)
				report.ofRun = id != ""
			case "started_at":
				started, err = readTime(d)
			case "finished_at", "updated_at":
				finished, err = readTime(d)
			default:
				err = d.Skip()
			}
			return err
		})
	}
	d := jx.Decode(withoutMark(body), bufferBytes)
	if d.Next() == jx.Array {
		_, _ = d.Elem() // if there is none, the entry cannot be read either
	}
	_ = readEntry(d) // what came before a fault still counts
	report.at = finished
	if finished.IsZero() {
		report.at = started
	}
	return report
}

func withoutMark(body io.Reader) io.Reader {
	const mark = "\uFEFF"
	head := make([]byte, len(mark))
	n, _ := io.ReadFull(body, head) // a read error comes back on the next read
	return io.MultiReader(bytes.NewReader(bytes.TrimPrefix(head[:n], []byte(mark))), body)
}

func readScalar(d *jx.Decoder) (string, error) {
	switch d.Next() {
	case jx.String:
		return d.Str()
	case jx.Number:
		number, err := d.Num()
		return number.String(), err
	default:
		return "", d.Skip()
	}
}

func readTime(d *jx.Decoder) (time.Time, error) {
	written, err := readScalar(d)
	at, _ := text.ParseTime(written) // one that cannot be read is unknown
	return at, err
}
