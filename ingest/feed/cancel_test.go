package feed

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// cancelling ends a context once more than some bytes have been read, and counts those that are read after that.
type cancelling struct {
	io.ReaderAt
	left int
	late int
	stop context.CancelFunc
}

func (c *cancelling) ReadAt(buffer []byte, offset int64) (int, error) {
	if c.left <= 0 {
		c.stop()
		c.late += len(buffer)
	}
	c.left -= len(buffer)
	return c.ReaderAt.ReadAt(buffer, offset)
}

func TestCancellingStopsEveryReader(t *testing.T) {
	const rows, largestRead = 400_000, 2 * blockBytes
	lines := numbered(`{"id":#}`, "\n", rows)
	for name, content := range map[string]string{
		"a.jsonl": lines, "a.json": `{"items":[` + strings.ReplaceAll(lines, "\n", ",") + `]}`,
		"a.csv": "id,name\n" + numbered("#,mug", "\n", rows), "a.txt": numbered("mug-#", "\n", rows),
		"a.xml": "<items>" + numbered("<item>#</item>", "", rows) + "</items>",
	} {
		ctx, stop := context.WithCancel(t.Context())
		file := &cancelling{ReaderAt: strings.NewReader(content), left: 2 * headBytes, stop: stop}
		result, err := Profile(ctx, []Part{{Path: name, Content: io.NewSectionReader(file, 0, int64(len(content)))}}, Options{})
		testkit.Equal(t, []any{name, errors.Is(err, context.Canceled), result.Items, file.late <= largestRead}, []any{name, true, nil, true})
	}
}

// These formats read little of the file for many items, so the time is up at their first read after the head.
func TestCancellingStopsPackedFormats(t *testing.T) {
	files := flatFiles(t)
	for name, content := range map[string]string{
		"a.parquet": files["a.parquet"], "a.xlsx": files["shared.xlsx"], "a.parquet.gz": compressed(t, ".gz", files["a.parquet"]),
	} {
		ctx, stop := context.WithCancel(t.Context())
		file := &cancelling{ReaderAt: strings.NewReader(content), left: len(content), stop: stop}
		_, err := Profile(ctx, []Part{{Path: name, Content: io.NewSectionReader(file, 0, int64(len(content)))}}, Options{})
		testkit.Equal(t, []any{name, errors.Is(err, context.Canceled), file.late > 0}, []any{name, true, true})
	}
}
