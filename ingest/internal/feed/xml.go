package feed

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// xmlBytes feeds the decoder text that it accepts, and stops an item that passes the size limit.
type xmlBytes struct {
	*bufio.Reader
	pending []byte
	budget  int
}

func (x *xmlBytes) ReadByte() (byte, error) {
	if x.budget--; x.budget < 0 {
		return 0, errItemTooLarge
	}
	if len(x.pending) == 0 {
		c, size, err := x.ReadRune()
		switch {
		case err != nil:
			return 0, err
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

// scanXML reads Scrapy's XML: a root, one element for each item, <value> for a list's entries and None for null.
func scanXML(ctx context.Context, text *bufio.Reader, c *counter) error {
	source := &xmlBytes{Reader: text, budget: MaxItemBytes}
	decoder := xml.NewDecoder(source)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var open []*field
	var content, sample []byte
	for ctx.Err() == nil {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			var f *field
			f, err = enterElement(c, open, token.Name.Local)
			open, content = append(open, f), nil
		case xml.CharData:
			content = append(content, token...)
		case xml.EndElement:
			f := open[len(open)-1]
			if open = open[:len(open)-1]; len(open) == 1 {
				c.commit(sample)
				source.budget, sample = MaxItemBytes, nil
			} else if content = bytes.TrimSpace(content); len(open) > 1 && string(content) != "None" {
				c.fillText(f, content)
				if c.wantsSample() && len(content) > 0 {
					sample = fmt.Appendf(sample, "%s=%q ", f.path, content)
				}
			}
			content = nil
		}
		if err != nil {
			if len(open) > 1 {
				c.abandon()
			}
			line, _ := decoder.InputPos()
			return xmlError(err, line)
		}
	}
	return ctx.Err()
}

func enterElement(c *counter, open []*field, name string) (*field, error) {
	switch {
	case len(open) == 0 && strings.EqualFold(name, "html"):
		return nil, errors.New("it is an HTML page, not a feed")
	case len(open) < 2:
		c.begin()
		return &c.root, nil
	case len(open) > maxDepth:
		return nil, errTooDeep
	}
	parent := open[len(open)-1]
	if c.fill(parent); name == "value" && len(open) > 2 {
		return parent, nil
	}
	return c.child(parent, name)
}

func xmlError(err error, line int) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF), isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return cutOff{line}
	case isSyntax:
		return fmt.Errorf("line %d: not valid XML: %s", line, syntax.Msg)
	}
	return fmt.Errorf("line %d: %w", line, err)
}
