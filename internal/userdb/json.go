package userdb

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/go-faster/jx"

	"crawlwatch/internal/profile"
	"crawlwatch/internal/text"
)

// jsonValues gives the fields that a feed of the same JSON has. SQLite lets such a column hold what is no JSON.
func jsonValues(c *cell, value []byte) error {
	document, valid := standardJSON(value)
	if !valid {
		return texts(c, value)
	}
	decoder := jx.GetDecoder()
	defer jx.PutDecoder(decoder)
	decoder.ResetBytes(document)
	const depthOfAColumn = 1
	err := addJSON(c.profiler, c.field, decoder, depthOfAColumn)
	if err != nil {
		return fmt.Errorf("the JSON in the column %s: %w; name the column in ignore_fields, or select a part of it in a query",
			c.field.Path(), err)
	}
	return nil
}

// textsOrJSON is for a database with no type for JSON. Only an object or a list is sure to be meant as that.
func textsOrJSON(c *cell, value []byte) error {
	trimmed := bytes.TrimSpace(value)
	if len(trimmed) > 0 && (trimmed[0] == '{' || trimmed[0] == '[') {
		return jsonValues(c, value)
	}
	return texts(c, value)
}

// pythonNumbers matches the numbers that Python writes and JSON lacks, and the strings in which they are only words.
var pythonNumbers = text.Pattern(`"(?:\\.|[^"\\])*"|NaN|Infinity`)

var standardNumbers = map[string]string{"NaN": "null", "Infinity": "1e999"}

func standardJSON(value []byte) (document []byte, valid bool) {
	if jx.Valid(value) {
		return value, true
	}
	if !bytes.Contains(value, []byte("NaN")) && !bytes.Contains(value, []byte("Infinity")) { // the pattern is slow
		return nil, false
	}
	document = pythonNumbers().ReplaceAllFunc(value, func(token []byte) []byte {
		if standard, found := standardNumbers[string(token)]; found {
			return []byte(standard)
		}
		return token
	})
	return document, jx.Valid(document)
}

// addJSON takes the decoder's next value. The fields of a list's objects are the list's own.
func addJSON(p *profile.Profiler, field *profile.Field, d *jx.Decoder, depth int) error {
	next := d.Next()
	switch {
	case field.Ignored():
		return d.Skip()
	case next != jx.Object && next != jx.Array:
		return addPlain(p, field, d)
	case depth >= profile.MaxDepth:
		return profile.ErrTooDeep
	case next == jx.Object:
		return addObject(p, field, d, depth+1)
	}
	return addList(p, field, d, depth+1)
}

func addObject(p *profile.Profiler, field *profile.Field, d *jx.Decoder, depth int) error {
	members, err := d.ObjIter()
	if err != nil {
		return err
	}
	kind := profile.Null
	for members.Next() {
		kind = profile.Object
		child, err := p.Child(field, members.Key())
		if err == nil {
			err = addJSON(p, child, d, depth)
		}
		if err != nil {
			return err
		}
	}
	p.Add(field, kind, nil)
	return members.Err()
}

func addList(p *profile.Profiler, field *profile.Field, d *jx.Decoder, depth int) error {
	entries, err := d.ArrIter()
	if err != nil {
		return err
	}
	kind := profile.Null
	for entries.Next() {
		kind = profile.List
		if err := addJSON(p, field, d, depth); err != nil {
			return err
		}
	}
	p.Add(field, kind, nil)
	return entries.Err()
}

func addPlain(p *profile.Profiler, field *profile.Field, d *jx.Decoder) error {
	raw, err := d.Raw()
	if err != nil {
		return err
	}
	raw = bytes.TrimSpace(raw)
	switch raw.Type() {
	case jx.String:
		p.Add(field, profile.Text, unquote(raw))
	case jx.Number:
		p.Add(field, profile.Number, raw)
	case jx.Bool:
		p.Add(field, profile.BoolKind(string(raw) == "true"), nil)
	default:
		p.Add(field, profile.Null, nil)
	}
	return nil
}

// unquote takes a valid string. Unlike jx, encoding/json accepts half of a surrogate pair.
func unquote(quoted []byte) []byte {
	var unescaped string
	if bytes.IndexByte(quoted, '\\') < 0 || json.Unmarshal(quoted, &unescaped) != nil {
		return quoted[1 : len(quoted)-1]
	}
	return []byte(unescaped)
}
