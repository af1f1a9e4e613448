package feed

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// sliced reads a feed slice by slice, and adds up its items.
type sliced struct {
	t        *testing.T
	tail     *Tail
	splitter Splitter
	items    int64
}

func (s *sliced) cut(ended bool) (Result, error) {
	s.t.Helper()
	testkit.Check(s.t, s.tail.Poll())
	defer s.splitter.Release()
	parts, err := s.splitter.Parts(s.tail.Cut(), ended)
	if err != nil || len(parts) == 0 {
		return Result{}, err
	}
	result, err := Profile(parts, Options{})
	if err == nil {
		s.items += *result.Items
	}
	return result, err
}

func (s *sliced) cutCleanly(fields ...string) {
	s.t.Helper()
	result, err := s.cut(false)
	testkit.Check(s.t, err)
	testkit.Check(s.t, result.Damage)
	if result.Items == nil || *result.Items == 0 {
		return
	}
	want := map[string]int64{}
	for _, field := range fields {
		want[field] = 0
	}
	testkit.Equal(s.t, result.Nulls, want)
}

type writtenAs struct {
	extension, opening, item, between, closing string
	fields                                     []string
}

var endlessFormats = []writtenAs{
	{".jl", "", `{"id":%d,"name":"a \"}\\"}` + "\n", "", "", []string{"id", "name"}},
	{".csv", "id,name\r\n", "%d,\"two\nlines, \"\"5\"\"\"\r\n", "", "", []string{"id", "name"}},
	{".tsv", "id\tname\n", "%d\tpadded\x00\n", "", "", []string{"id", "name"}},
	{".txt", "", "https://example.com/%d\n", "", "", []string{"value"}},
	{".json", "[", "\n" + `{"id":%d,"name":"a \"}],\\"}`, ",", "\n]", []string{"id", "name"}},
}

func TestNoItemIsLostOrCountedTwiceBetweenSlices(t *testing.T) {
	for _, format := range endlessFormats {
		for _, rotation := range []string{"none", "rename", "delete", "copytruncate", "copytruncate without append", "batches"} {
			if format.closing != "" && rotation == "delete" {
				continue // a document at the same path is a new version
			}
			t.Run(format.extension+" "+rotation, func(t *testing.T) {
				for seed := range uint64(2) {
					writeAndSlice(t, format, rotation, seed)
				}
			})
		}
	}
}

// writeAndSlice writes in chunks that end anywhere, as a buffer does, and polls, cuts and rotates between them.
func writeAndSlice(t *testing.T, format writtenAs, rotation string, seed uint64) {
	const items = 300
	random, dir := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
	path := filepath.Join(dir, "items"+format.extension)
	watched := []string{path, filepath.Join(dir, "items*")}[seed%2]
	if rotation == "batches" {
		watched = dir
	}
	s := &sliced{t: t, tail: Follow(watched)}
	flags := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if rotation == "copytruncate without append" {
		flags &^= os.O_APPEND
	}
	file, buffered, between := testkit.Must(os.OpenFile(path, flags, 0o600)), format.opening, ""
	flush := func(n int) {
		testkit.Must(file.WriteString(buffered[:n]))
		buffered = buffered[n:]
	}
	rotated := false
	for i := range items {
		buffered, between = buffered+between+fmt.Sprintf(format.item, i), format.between
		flush(random.IntN(len(buffered)) + 1)
		switch step := random.IntN(12); {
		case step == 0:
			s.cutCleanly(format.fields...)
		case step < 4 || rotated:
			testkit.Check(t, s.tail.Poll())
		case step > 4 || i == 0 || rotation == "none":
		case strings.HasPrefix(rotation, "copytruncate"):
			testkit.Check(t, os.WriteFile(fmt.Sprint(path, ".", i), testkit.Must(os.ReadFile(path)), 0o600))
			if random.IntN(2) == 0 {
				testkit.Check(t, s.tail.Poll())
			}
			testkit.Check(t, os.Truncate(path, 0))
			rotated = true
			continue
		default:
			switch rotation {
			case "rename":
				testkit.Check(t, os.Rename(path, fmt.Sprint(path, ".", i)))
			case "delete":
				testkit.Check(t, os.Remove(path))
			default:
				path = filepath.Join(dir, fmt.Sprint("items-", i, format.extension))
			}
			buffered += format.closing
			flush(len(buffered))
			testkit.Check(t, file.Close())
			file, buffered, between = testkit.Must(os.OpenFile(path, flags, 0o600)), format.opening, ""
			rotated = true
			continue
		}
		if i == 0 {
			testkit.Check(t, s.tail.Poll())
		}
		rotated = false
	}
	buffered += format.closing
	flush(len(buffered))
	testkit.Check(t, file.Close())
	s.cutCleanly(format.fields...)
	testkit.Equal(t, []any{seed, s.items}, []any{seed, items})
}

func appendText(t *testing.T, path, content string) {
	t.Helper()
	file := testkit.Must(os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600))
	testkit.Must(file.WriteString(content))
	testkit.Check(t, file.Close())
}

func TestSlicesLeaveOutWhatWasThereOrIsOnlyPacked(t *testing.T) {
	dir := t.TempDir()
	path := testkit.Write(t, dir, "items-1.csv", "id,name\n1,a\n2,b\n")
	s := &sliced{t: t, tail: Follow(dir)}
	appendText(t, path, "3,c\n")
	s.cutCleanly("id", "name")
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	testkit.Must(packer.Write(testkit.Must(os.ReadFile(path))))
	testkit.Check(t, packer.Close())
	appendText(t, path+".gz", packed.String())
	testkit.Check(t, os.Remove(path))
	s.cutCleanly()
	testkit.Equal(t, s.items, 1)
	appendText(t, filepath.Join(dir, "items-2.csv.gz"), packed.String())
	s.cutCleanly("id", "name")
	testkit.Equal(t, s.items, 4)
	appendText(t, filepath.Join(dir, "items-2.csv.gz"), packed.String())
	_, err := s.cut(false)
	testkit.Contains(t, fmt.Sprint(err), "added to a compressed CSV")
}

func TestADocumentCountsWhenItIsCompleteAndOnlyItsLatestVersion(t *testing.T) {
	dir := t.TempDir()
	s := &sliced{t: t, tail: Follow(dir)}
	appendText(t, dir+"/a.xml", "<items><item><id>1</id></item><item><id>2</id></item>")
	_, err := s.cut(false)
	testkit.Contains(t, fmt.Sprint(err), "a.xml cannot be read until it is complete")
	appendText(t, dir+"/a.xml", "</items>")
	s.cutCleanly("id")
	for _, version := range []string{`[{"id":1}]`, `[{"id":1},{"id":2}]`, `[{"id":1},{"id":2},{"id":3}]`} {
		testkit.Write(t, dir, "b.json", version)
		testkit.Check(t, s.tail.Poll())
	}
	s.cutCleanly("id")
	testkit.Equal(t, s.items, 2+3)
}

func TestSlicesKeepFewFilesOpen(t *testing.T) {
	dir := t.TempDir()
	s := &sliced{t: t, tail: Follow(dir)}
	open := func() int { return len(testkit.Must(filepath.Glob("/dev/fd/*"))) }
	before := open()
	for i := range 3 * mostHeld {
		appendText(t, fmt.Sprintf("%s/%09d.json", dir, i), "{\n \"id\": 1\n}")
		s.cutCleanly("id")
	}
	testkit.Equal(t, []any{s.items, open()-before <= mostHeld+2, len(s.splitter.waiting)}, []any{3 * mostHeld, true, 0})
}
