package feed

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"crawlwatch/internal/profile"
)

// withoutControls puts spaces for the control characters that Scrapy writes, and XML forbids.
type withoutControls struct{ io.Reader }

func (w withoutControls) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	for i, c := range buffer[:n] {
		if c < ' ' && c != '\n' {
			buffer[i] = ' '
		}
	}
	return n, err
}

// xmlTokens walks through XML within the limit on nesting.
type xmlTokens struct {
	decoder   *xml.Decoder
	depth     int
	text      []byte // since the last start of an element
	onElement func(xml.StartElement)
}

func newXMLTokens(text io.Reader) *xmlTokens {
	decoder := xml.NewDecoder(withoutControls{text})
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return rest, nil // its byte-order mark has been followed already
		}
		return charset.NewReaderLabel(label, rest)
	}
	return &xmlTokens{decoder: decoder}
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
	t.text = t.text[:0]
	t.depth++
	defer func() { t.depth-- }()
	for {
		token, err := t.decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if t.onElement != nil {
				t.onElement(token)
			}
			err = visit(token)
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
