package feed

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/profile"
)

// xmlBytes feeds the decoder text that it accepts, and stops an item that passes the size limit.
type xmlBytes struct {
	*bufio.Reader
	pending []byte
	budget  int
	// attributes are counted by the quotes after an equals sign, since the decoder keeps them all.
	attributes int
	previous   rune // that was no space
}

func (x *xmlBytes) countAttributes(c rune) {
	switch {
	case c == '<':
		x.attributes = 0
	case x.previous == '=' && (c == '"' || c == '\''):
		x.attributes++
	}
	if c > ' ' {
		x.previous = c
	}
}

func (x *xmlBytes) ReadByte() (byte, error) {
	x.budget--
	if x.budget < 0 {
		return 0, errItemTooLarge
	}
	if len(x.pending) == 0 {
		c, size, err := x.ReadRune()
		x.countAttributes(c)
		switch {
		case err != nil:
			return 0, err
		case x.attributes > crawl.MaxFields:
			return 0, profile.ErrTooManyFields
		case c < ' ' && c != '\n':
			return ' ', nil // Scrapy writes control characters that XML forbids
		case c < utf8.RuneSelf:
			return byte(c), nil
		case c == utf8.RuneError && size == 1:
			_ = x.UnreadRune() // it has just been read
			b, _ := x.Reader.ReadByte()
			c = charmap.Windows1252.DecodeByte(b)
		}
		x.pending = utf8.AppendRune(x.pending, c)
	}
	next := x.pending[0]
	x.pending = x.pending[1:]
	return next, nil
}

// xmlTokens walks through XML within the limits on size and nesting.
type xmlTokens struct {
	source  *xmlBytes
	decoder *xml.Decoder
	depth   int
	text    []byte // since the last start of an element
	// inItem makes the size limit hold for all the elements of an item together.
	inItem bool
	// open is the size of the tags around the current element, which the decoder holds on to.
	open int64
}

func newXMLTokens(text io.Reader) *xmlTokens {
	source := &xmlBytes{Reader: bufio.NewReader(text), budget: MaxItemBytes}
	decoder := xml.NewDecoder(source)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return &xmlTokens{source: source, decoder: decoder}
}

// withXMLTokens reads a document, and names the line of any error.
func withXMLTokens(d *document, read func(*xmlTokens) error) error {
	text, err := d.textAt(d.Offset)
	if err != nil {
		return err
	}
	tokens := newXMLTokens(text)
	err = read(tokens)
	line, _ := tokens.decoder.InputPos()
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF), isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return cutOff{line: line}
	case isSyntax:
		return fmt.Errorf("line %d: not valid XML: %s", line, syntax.Msg)
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// children visits each child of the element that has just begun, or each root. A visit must read to the child's end.
func (t *xmlTokens) children(visit func(xml.StartElement) error) error {
	if t.depth-1 > profile.MaxDepth { // the root is no part of an item
		return profile.ErrTooDeep
	}
	if t.open > MaxItemBytes {
		return errItemTooLarge
	}
	t.text = t.text[:0]
	t.depth++
	defer func() { t.depth-- }()
	for {
		start := t.decoder.InputOffset()
		token, err := t.decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if !t.inItem {
				t.source.budget = MaxItemBytes
			}
			size := t.decoder.InputOffset() - start
			t.open += size
			token.Name.Local = shortKey(token.Name.Local)
			err = visit(token)
			t.open -= size
		case xml.CharData:
			t.text = append(t.text, token...)
		case xml.EndElement:
			return nil
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// content is the text of an element with no children, once that has been read.
func (t *xmlTokens) content() []byte { return bytes.TrimSpace(t.text) }

func (t *xmlTokens) skip() error {
	return t.children(func(xml.StartElement) error { return t.skip() })
}

// ownAttributes leaves out the declarations of namespaces and schemas.
func ownAttributes(element xml.StartElement) []xml.Attr {
	return slices.DeleteFunc(element.Attr, func(a xml.Attr) bool {
		return a.Name.Space == "xmlns" || a.Name.Local == "xmlns" || strings.HasSuffix(a.Name.Space, "XMLSchema-instance")
	})
}
