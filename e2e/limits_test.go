package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/ulikunitz/xz"

	"crawlwatch/internal/testkit"
)

const (
	mebibyte = 1 << 20
	// endless is more mebibytes than the program may have.
	endless = 4096

	tooLarge = "larger than the limit of 32 MiB"
	tooDeep  = "nested deeper than the limit of 100"
	tooWide  = "more than the limit of 10,000 distinct fields; if an object's keys are data, list it in ignore_fields"
	tooMuch  = "takes more memory than the limit"
)

// feedCase is a file, and part of what the program says about it.
type feedCase struct{ name, content, want string }

// checkFeeds runs the program under a cap on its memory. The race detector needs more than any cap.
func checkFeeds(t *testing.T, code int, cases ...feedCase) {
	s := siteOn(t, "")
	limit := "ulimit -d 524288"
	if testkit.Racing() {
		limit = ":"
	}
	for _, c := range cases {
		s.write(c.name, c.content)
		p := s.command("sh -c", limit+`; exec crawl-ingest profile "$0"`, c.name).exits(code)
		contains(t, c.name+": "+p.out.String()+p.err.String(), c.want, "!goroutine")
	}
}

func packed(extension, text string) string {
	var file bytes.Buffer
	var writer io.WriteCloser
	switch extension {
	case ".gz":
		writer = gzip.NewWriter(&file)
	case ".zst":
		writer = testkit.Must(zstd.NewWriter(&file))
	case ".xz":
		writer = testkit.Must(xz.WriterConfig{DictCap: 1 << 16}.NewWriter(&file))
	}
	testkit.Must(io.WriteString(writer, text))
	_ = writer.Close() // it writes to memory
	return file.String()
}

// bomb unpacks to an opening, and then the filler over and over.
func bomb(extension, opening, filler string) string {
	return packed(extension, opening) + strings.Repeat(packed(extension, strings.Repeat(filler, max(mebibyte/len(filler), 1))), endless)
}

func sequence(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// some keeps only the first few cases under the race detector, which takes many seconds over each.
func some(first int, cases ...feedCase) []feedCase { return cases[:testkit.Size(len(cases), first)] }

func TestFeedsAtTheLimitsAreRead(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("x", testkit.Size(32, 1)*mebibyte-100)
	largeBlock := withXZWindow(packed(".xz", `{"a":"`+text+`\n"},`), xzWindowOf128MiB)
	columns := sequence(9_999, "f%d,") + "last\n"
	checkFeeds(t, 0, some(6,
		feedCase{"deep.xml", strings.Repeat("<a>", 101) + strings.Repeat("</a>", 101), "item"},
		feedCase{"deep.jsonl", strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100), "1 item"},
		feedCase{"deep.parquet", nestedParquet(100), "1 item"},
		feedCase{"wide.jsonl", sequence(10_000, `{"f%d":1}`+"\n"), "10,000 items"},
		feedCase{"wide.csv", columns + strings.Repeat("1,", 9_999) + "1\n", "1 item"},
		feedCase{"wide.parquet", wideParquet(10_000), "1 item"},
		feedCase{"large.jsonl.zst", packed(".zst", `{"a":"`+text+`"}`), "1 item"},
		feedCase{"large.csv.gz", packed(".gz", "a,b\n1,2\n1,"+text), "2 items"},
		feedCase{"large.txt.gz", packed(".gz", text), "1 item"},
		feedCase{"large.xml.gz", packed(".gz", "<items><item>"+text+"</item></items>"), "1 item"},
		feedCase{"large.parquet", parquetOf(struct{ Text string }{text}), "1 item"},
		feedCase{"window.jsonl.xz", withXZWindow(packed(".xz", `{"a":1}`), xzWindowOf128MiB), "1 item"},
		feedCase{"both.json.xz", packed(".xz", `{"items":[`) + strings.Repeat(largeBlock, 4) + packed(".xz", `{"a":1}]}`), "5 items"},
	)...)
}

func TestTextBombsAreRefused(t *testing.T) {
	t.Parallel()
	checkFeeds(t, 1, some(6,
		feedCase{"deep.json.gz", bomb(".gz", "[", "["), tooDeep},
		feedCase{"deep.jsonl.zst", bomb(".zst", "{}\n", `{"a":`), tooDeep},
		feedCase{"deep.xml.xz", bomb(".xz", "<a>", "<a>"), tooDeep},
		feedCase{"wide.jsonl", sequence(10_001, `{"f%d":1}`+"\n"), tooWide},
		feedCase{"wide.csv", sequence(10_001, "f%d,") + "\n", tooWide},
		feedCase{"wide.xml", "<items>" + sequence(10_001, "<item><f%d/></item>") + "</items>", tooWide},
		feedCase{"string.json.zst", bomb(".zst", `{"items":[{"a":"`, "x"), tooLarge},
		feedCase{"number.jsonl.gz", bomb(".gz", `{"a":`, "1"), tooLarge},
		feedCase{"string.csv.zst", bomb(".zst", "a,b\n1,2\n1,\"", "x"), tooLarge},
		feedCase{"string.txt.xz", bomb(".xz", "x", "x"), tooLarge},
		feedCase{"string.xml.gz", bomb(".gz", "<items><item>", "x"), tooMuch},
	)...)
}

// The codes of an xz block's window.
const xzWindowOf128MiB, xzWindowOf4GiB = 30, 40

func withXZWindow(file string, code byte) string {
	changed := []byte(file)
	header := changed[xz.HeaderLen:][:12]
	header[4] = code
	binary.LittleEndian.PutUint32(header[8:], crc32.ChecksumIEEE(header[:8]))
	return string(changed)
}

func TestLargeWindowsAreRefused(t *testing.T) {
	t.Parallel()
	const tooFar = "more than the limit of 128 MiB to unpack"
	const zstdWith256MiB = "\x28\xb5\x2f\xfd\x00\x90\x11\x00\x00{}"
	small := packed(".xz", "{}\n")
	checkFeeds(t, 1,
		feedCase{"first.jsonl.xz", withXZWindow(small, xzWindowOf128MiB+1), tooFar},
		feedCase{"later.jsonl.xz", small + withXZWindow(small, xzWindowOf4GiB), tooFar},
		feedCase{"first.jsonl.zst", zstdWith256MiB, tooFar},
		feedCase{"later.jsonl.zst", packed(".zst", "{}\n") + zstdWith256MiB, tooFar},
	)
}

func parquetOf(row any, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	usual := []parquet.WriterOption{parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("Text"), parquet.DataPageStatistics(false)}
	writer := parquet.NewWriter(&file, append(usual, options...)...)
	testkit.Must(0, writer.Write(row))
	testkit.Must(0, writer.Close())
	return file.String()
}

func nestedParquet(depth int) string {
	node, row := parquet.Int(64), any(1)
	for range depth {
		node, row = parquet.Group{"a": node}, map[string]any{"a": row}
	}
	return parquetOf(row, parquet.NewSchema("item", node))
}

func wideParquet(width int) string {
	group, row := parquet.Group{}, map[string]any{}
	for n := range width {
		group[fmt.Sprint("f", n)], row[fmt.Sprint("f", n)] = parquet.Int(64), 1
	}
	return parquetOf(row, parquet.NewSchema("item", group), parquet.PageBufferSize(64), parquet.Compression(&parquet.Uncompressed))
}

func thriftOf(value any) string {
	return string(testkit.Must(thrift.Marshal(new(thrift.CompactProtocol), value)))
}

func withFooter(pages, footer string) string {
	return "PAR1" + pages + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

// claiming is a file of one row, with a list of booleans in one page that says what it likes.
func claiming(codec format.CompressionCodec, size, values int32, body string) string {
	header := format.PageHeader{
		UncompressedPageSize: size, CompressedPageSize: int32(len(body)),
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: values, Encoding: format.RLE, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}),
	}
	page := thriftOf(&header) + body
	chunk := format.ColumnChunk{MetaData: format.ColumnMetaData{
		Type: format.Boolean, Codec: codec, NumValues: int64(values), DataPageOffset: 4, TotalCompressedSize: int64(len(page)),
	}}
	return withFooter(page, thriftOf(&format.FileMetaData{
		NumRows: 1, RowGroups: []format.RowGroup{{NumRows: 1, Columns: []format.ColumnChunk{chunk}}},
		Schema: []format.SchemaElement{
			{Name: "item", NumChildren: thrift.New[int32](1)},
			{Name: "a", Type: thrift.New(format.Boolean), RepetitionType: thrift.New(format.Repeated)},
		},
	}))
}

const billions = "\xfe\xff\xff\xff\x07"

// endlessRow is a Parquet file of a few bytes, whose one row has a billion values.
func endlessRow() string {
	const ones = "\x06\x00\x00\x00" + billions + "\x01"
	const page = "\x08\x00\x00\x00\x02\x00" + billions + "\x01" + ones + ones // both levels, and the values
	return claiming(format.Uncompressed, int32(len(page)), 1<<30, page)
}

func TestParquetThatClaimsTooMuchIsRefused(t *testing.T) {
	t.Parallel()
	const damaged = "damaged"
	checkFeeds(t, 1, some(5,
		feedCase{"footer.parquet", "PAR1\x15\x00\x00\x00\x03PAR1", damaged},
		feedCase{"deep.parquet", nestedParquet(101), tooDeep},
		feedCase{"wide.parquet", wideParquet(10_001), tooWide},
		feedCase{"list.parquet", withFooter("", "\x49\xfc"+billions+"\x00"), damaged},
		feedCase{"snappy.parquet", claiming(format.Snappy, 100, 1, billions), damaged},
		feedCase{"page.parquet", claiming(format.Zstd, 2000*mebibyte, 1, "x"), damaged},
		feedCase{"lz4.parquet", claiming(format.Lz4Raw, 100, 1, "\xff\xff"), damaged},
		feedCase{"zstd.parquet", claiming(format.Zstd, 100, 1, bomb(".zst", "x", "x")), tooMuch},
		feedCase{"row.parquet", endlessRow(), tooMuch},
	)...)
}

func TestNoChangedByteOfParquetIsSilent(t *testing.T) {
	t.Parallel()
	s, random := siteOn(t, ""), rand.New(rand.NewPCG(1, 1))
	for _, path := range testkit.Must(filepath.Glob("../ingest/feed/testdata/nested-*.parquet")) {
		for range testkit.Size(10, 1) {
			changed := testkit.Must(os.ReadFile(path))
			changed[random.IntN(len(changed))] ^= byte(1 + random.IntN(255))
			s.write("a.parquet", string(changed))
			said := s.ok("sh -c", "crawl-ingest profile a.parquet 2>&1 || true")
			if !strings.HasPrefix(said, "40 items") && !strings.HasPrefix(said, "crawl-ingest: feed a.parquet: ") {
				t.Errorf("%s: %.300s", path, said)
			}
		}
	}
}

func TestAFeedThatTakesAllMemoryCostsNoRunAndNoExitCode(t *testing.T) {
	s := newSite(t)
	s.write("answer", endlessRow())
	scratch := t.TempDir()
	s.with("TMPDIR="+scratch).wrap("a --feed out.parquet", "cp answer out.parquet; exit 3").exits(3)
	run := s.latest("a")
	equal(t, []any{run.ExitCode, run.Items, testkit.Must(os.ReadDir(scratch))}, []any{3, nil, []string{}})
	contains(t, run.Blind["feed"], "out.parquet: reading it "+tooMuch)
}

// workbook has one sheet, and takes some of its files from the caller.
func workbook(own map[string]string) string {
	const schemas = "http://schemas.openxmlformats.org/"
	const relations = schemas + "officeDocument/2006/relationships"
	files := map[string]string{
		"xl/_rels/workbook.xml.rels": `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="1" Target="sheet.xml"/></Relationships>`,
		"_rels/.rels":                `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="1" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + relations + `"><sheets><sheet name="Items" sheetId="1" r:id="1"/></sheets></workbook>`,
		"xl/sheet.xml":               `<sheetData/>`,
	}
	maps.Copy(files, own)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	for name, content := range files {
		testkit.Must(io.WriteString(testkit.Must(archive.Create(name)), content))
	}
	testkit.Must(0, archive.Close())
	return file.String()
}

func TestWorkbookBombsAreRefused(t *testing.T) {
	t.Parallel()
	sheet := func(content string) string { return workbook(map[string]string{"xl/sheet.xml": content}) }
	row := func(cells string) string { return sheet("<sheetData><row>" + cells + "</row></sheetData>") }
	var claimsMuch bytes.Buffer
	archive := zip.NewWriter(&claimsMuch)
	testkit.Must(archive.CreateRaw(&zip.FileHeader{Name: "a.jsonl", UncompressedSize64: 3 << 30}))
	testkit.Check(t, archive.Close())
	checkFeeds(t, 1,
		feedCase{"wide.xlsx", row(sequence(10_001, `<c t="str"><v>f%d</v></c>`)), tooWide},
		feedCase{"far.xlsx", row(`<c r="ZZZZZZZZZZZZZZZZ1"/>`), `sheet "Items": row 1`},
		feedCase{"cut.xlsx", sheet(`<sheetData><row><c t="str"><v>a</v></c></row><row><c><v>1</v></c></row><row><c>`), "damaged workbook: xl/sheet.xml"},
		feedCase{"large.zip", claimsMuch.String(), "unpacks to more than the limit of 2 GiB"},
	)
}
