package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/textfile"
)

const (
	// headBytes is how much of a text is looked at to tell its format.
	headBytes = 1 << 20
	// maxUnpackedBytes bounds the temporary copy of an archive, or of a compressed file whose format needs to seek.
	maxUnpackedBytes = 2 << 30
)

var errUnpacksTooFar = fmt.Errorf("it unpacks to more than the limit of %d GiB; name the files before they are packed", maxUnpackedBytes>>30)

// document is one part of a feed, which a format may read more than once.
type document struct {
	Part
	options   *Options
	files     int   // in its folder or archive
	start     int64 // the position of its first item in the feed
	skipItems int64
	head      []byte // the start of its decoded text
	isAllHead bool   // so the file need not be read again
	// readMembers is nil inside an archive.
	readMembers func([]Part) error
	isArchive   bool

	profiler    *profile.Profiler
	itemsBefore int64 // in that profiler
	workers     []*profile.Profiler
	place       outline.Place
	found       string
	notes       []string
	damage      error
}

func (d *document) newProfiler() *profile.Profiler {
	options := d.options.ofProfile()
	options.Skip = d.skipItems
	return profile.New(options)
}

func (d *document) items() int64 {
	items := d.profiler.Items() - d.itemsBefore
	for _, worker := range d.workers {
		items += worker.Items()
	}
	return items
}

func (d *document) hints() outline.Hints { return outline.Hints{Key: d.options.Key, Files: d.files} }

func (d *document) read() (err error) {
	d.head, err = d.headAt(d.Offset)
	d.isAllHead = err == nil && len(d.head) < headBytes
	if errors.Is(err, io.ErrUnexpectedEOF) && len(d.opening()) == 0 {
		return cutOff{line: 1}
	}
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // the format reports a cut
		return err
	}
	if len(d.opening()) == 0 && d.isAllHead {
		return nil
	}
	if textfile.PlainName(d.Path) != d.Path && d.Content.Size()-d.Offset < textfile.LongestMagic {
		return cutOff{line: 1} // before its compression could be recognised
	}
	d.profiler.MoveTo(d.start)
	i := slices.IndexFunc(formats, func(f format) bool { return f.recognises(d) })
	return formats[i].read(d)
}

// opening is the head from its first word on, past the fence that text copied from a chat may have.
func (d *document) opening() []byte {
	opening := bytes.TrimLeft(d.head, " \t\r\n\uFEFF")
	if isFence(opening) {
		_, opening, _ = bytes.Cut(opening, []byte{'\n'})
	}
	return bytes.TrimLeft(opening, " \t\r\n")
}

// isText goes by the control characters that no text has, and every binary format does.
func (d *document) isText() bool {
	const allowed = "\a\b\t\n\v\f\r\x1a\x1b" // the last two end a DOS file and begin a colour
	start := d.head[:min(len(d.head), firstBlockBytes)]
	return !bytes.ContainsFunc(start, func(c rune) bool { return c < ' ' && !strings.ContainsRune(allowed, c) })
}

func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte("```")) }

func (d *document) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, extensionOf(d.Path))
}

func (d *document) textAt(offset int64) (io.Reader, error) {
	if d.isAllHead && offset == d.Offset {
		return bytes.NewReader(d.head), nil
	}
	if d.head != nil {
		runtime.GC() // the buffers of the last reading would otherwise be held beside the new ones
	}
	return textfile.DecodeFrom(d.Content, offset)
}

func (d *document) headAt(offset int64) ([]byte, error) {
	text, err := d.textAt(offset)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(text, headBytes))
}

// textAfter begins some bytes into the head.
func (d *document) textAfter(skip int) (io.Reader, error) {
	text, err := d.textAt(d.Offset)
	if err == nil {
		_, err = io.CopyN(io.Discard, text, int64(skip))
	}
	return text, err
}

// inOrder reads the text through a window, and names the line of any error.
func (d *document) inOrder(skip int, read func(*window) error) error {
	text, err := d.textAfter(skip)
	if err != nil {
		return err
	}
	w := &window{text: text, line: 1 + bytes.Count(d.head[:skip], []byte{'\n'}), held: notHeld, appended: d.Offset > 0}
	return w.explain(read(w))
}

// withWhole gives a format that needs to seek the whole file, unpacked if it was compressed.
func (d *document) withWhole(read func(*io.SectionReader) error) error {
	content, compressed, err := textfile.Unpack(io.NewSectionReader(d.Content, 0, d.Content.Size()))
	if err != nil {
		return err
	}
	if !compressed {
		return read(io.NewSectionReader(d.Content, 0, d.Content.Size())) // a reader may move it
	}
	copied, err := CaptureAll(io.LimitReader(content, maxUnpackedBytes+1))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut off, and none of it can be read without its end")
	}
	if err != nil {
		return err
	}
	defer copied.Close()
	whole, err := copied.Content()
	if err != nil {
		return err
	}
	if whole.Size() > maxUnpackedBytes {
		return errUnpacksTooFar
	}
	return read(whole)
}
