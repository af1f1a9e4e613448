package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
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

	tooLarge   = "larger than the limit of 32 MiB"
	tooDeep    = "nested deeper than the limit of 100"
	tooWide    = "more than 10,000 distinct fields"
	tooMuchAir = "blank space larger than the limit"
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
		// Each level holds on to its key, or each field to its spelling, if nothing clips them.
		feedCase{"keys.json.zst", packed(".zst", `{"items":[1],"meta":`) + strings.Repeat(packed(".zst", `{"`+text[:len(text)/4]+`":`), 80) +
			packed(".zst", "1"+strings.Repeat("}", 81)), "1 item"},
	)...)
}

func TestTextBombsAreRefused(t *testing.T) {
	t.Parallel()
	checkFeeds(t, 1, some(8,
		feedCase{"deep.json.gz", bomb(".gz", "[", "["), tooDeep},
		feedCase{"deep.jsonl.zst", bomb(".zst", "{}\n", `{"a":`), tooDeep},
		feedCase{"deep.xml.xz", bomb(".xz", "<a>", "<a>"), tooDeep},
		feedCase{"wide.jsonl", sequence(10_001, `{"f%d":1}`+"\n"), tooWide},
		feedCase{"wide.csv", sequence(10_001, "f%d,") + "\n", tooWide},
		feedCase{"wide.xml", "<items>" + sequence(10_001, "<item><f%d/></item>") + "</items>", tooWide},
		feedCase{"attributes.xml.gz", bomb(".gz", "<items><item", ` a=""`), tooWide},
		feedCase{"header.csv.gz", bomb(".gz", "a", ",a"), tooWide},
		feedCase{"spaces.json.gz", bomb(".gz", "[", " "), tooMuchAir},
		feedCase{"spaces.jsonl.xz", bomb(".xz", "{}", "\n"), tooMuchAir},
		feedCase{"spaces.csv.zst", bomb(".zst", "a,b\n", "\r\n"), tooMuchAir},
		feedCase{"spaces.txt.zst", bomb(".zst", " ", "\n"), tooMuchAir},
		feedCase{"spaces.xml.zst", bomb(".zst", "<items>", " "), tooLarge},
		feedCase{"string.json.zst", bomb(".zst", `{"items":[{"a":"`, "x"), tooLarge},
		feedCase{"number.jsonl.gz", bomb(".gz", `{"a":`, "1"), tooLarge},
		feedCase{"string.csv.zst", bomb(".zst", "a,b\n1,2\n1,\"", "x"), tooLarge},
		feedCase{"string.txt.xz", bomb(".xz", "x", "x"), tooLarge},
		feedCase{"string.xml.gz", bomb(".gz", "<items><item>", "x"), tooLarge},
		feedCase{"tags.xml.zst", bomb(".zst", "<a>", "<"+strings.Repeat("a", 8*mebibyte)+">"), tooLarge},
		feedCase{"spelling.jsonl.zst", packed(".zst", `{"a"`+strings.Repeat(" ", mebibyte)+":1}"), "name is longer than the limit"},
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
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: values, Encoding: format.RLE}),
	}
	chunk := format.ColumnChunk{MetaData: format.ColumnMetaData{Type: format.Boolean, Codec: codec, NumValues: int64(values), DataPageOffset: 4}}
	return withFooter(thriftOf(&header)+body, thriftOf(&format.FileMetaData{
		NumRows: 1, RowGroups: []format.RowGroup{{NumRows: 1, Columns: []format.ColumnChunk{chunk}}},
		Schema: []format.SchemaElement{
			{Name: "item", NumChildren: thrift.New[int32](1)},
			{Name: "a", Type: thrift.New(format.Boolean), RepetitionType: thrift.New(format.Repeated)},
		},
	}))
}

func TestParquetThatClaimsTooMuchIsRefused(t *testing.T) {
	t.Parallel()
	const billions, damaged = "\xfe\xff\xff\xff\x07", "damaged Parquet"
	const ones = "\x06\x00\x00\x00" + billions + "\x01"
	const endlessRow = "\x08\x00\x00\x00\x02\x00" + billions + "\x01" + ones + ones // both levels, and the values
	checkFeeds(t, 1, some(8,
		feedCase{"footer.parquet", "PAR1\x15\x00\x00\x00\x03PAR1", "footer is " + tooLarge},
		feedCase{"list.parquet", withFooter("", "\x49\xfc"+billions+"\x00"), damaged},
		feedCase{"page.parquet", claiming(format.Zstd, 257*mebibyte, 1, "x"), "more than the limit of 256 MiB"},
		feedCase{"snappy.parquet", claiming(format.Snappy, 100, 1, billions), damaged},
		feedCase{"lz4.parquet", claiming(format.Lz4Raw, 100, 1, "\xff\xff"), damaged},
		feedCase{"zstd.parquet", claiming(format.Zstd, 100, 1, bomb(".zst", "x", "x")), damaged},
		feedCase{"gzip.parquet", claiming(format.Gzip, 100, 1, bomb(".gz", "x", "x")), damaged},
		feedCase{"deep.parquet", nestedParquet(101), tooDeep},
		feedCase{"wide.parquet", wideParquet(10_001), tooWide},
		feedCase{"row.parquet", claiming(format.Uncompressed, int32(len(endlessRow)), 1<<30, endlessRow), "more than the limit of 256 MiB"},
		feedCase{"large.parquet", parquetOf(struct{ Text string }{strings.Repeat("x", 33*mebibyte)}), tooLarge},
		feedCase{"endless.parquet.zst", bomb(".zst", "PAR1\x15", "x"), "unpacks to more than the limit of 512 MiB"},
	)...)
}

// workbook has one sheet, and takes some of its files from the caller.
func workbook(own map[string]string) string {
	files := map[string]string{
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Target="sheet.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook><sheet name="Items" id="1"/></workbook>`,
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
	cases := []feedCase{
		{"deep.xlsx", sheet("<row>" + strings.Repeat("<c><is>", 100)), tooDeep},
		{"wide.xlsx", sheet("<row>" + sequence(10_001, `<c t="str"><v>f%d</v></c>`) + "</row>"), tooWide},
		{"far.xlsx", sheet(`<row><c r="ZZZZZZZZZZZZZZZZ1"/></row>`), "more columns than Excel allows"},
		{"sheets.xlsx", workbook(map[string]string{"xl/workbook.xml": sequence(1001, `<sheet name="%d" id="1"/>`)}),
			"more sheets than the limit"},
		{"shared.xlsx", workbook(map[string]string{
			"xl/sharedStrings.xml": "<si><t>" + strings.Repeat("x", 3000) + "</t></si>",
			"xl/sheet.xml":         strings.Repeat("<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 16_000)+"</row>", 20),
		}), "name is longer than the limit"},
	}
	if !testkit.Racing() {
		text := strings.Repeat("x", 33*mebibyte)
		texts := strings.Repeat("<si><t>"+text[:mebibyte]+"</t></si>", 129)
		cases = append(cases,
			feedCase{"large.xlsx", sheet("<row><c><v>" + text), tooLarge},
			feedCase{"styles.xlsx", workbook(map[string]string{"xl/styles.xml": text}), tooLarge},
			feedCase{"texts.xlsx", workbook(map[string]string{"xl/sharedStrings.xml": texts}), "larger than the limit of 128 MiB"},
		)
	}
	checkFeeds(t, 1, cases...)
}
