package userdb

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"crawlwatch/internal/profile"
)

// fetchedLength is how much of a value is read. The profile needs no more, and a column may hold whole pages.
const fetchedLength = profile.MaxSampleBytes

// content tells the kind of a value that came as text, and what the profiler is to see of it.
type content func(text []byte) (profile.Kind, []byte)

// cell receives one column of each row in turn.
type cell struct {
	field      *profile.Field
	expression string
	holds      content

	kind profile.Kind
	text []byte
	// buffer is used again for each row.
	buffer []byte
}

// Scan takes the driver's value.
func (c *cell) Scan(value any) error {
	c.buffer = c.buffer[:0]
	switch value := value.(type) {
	case nil:
		c.kind, c.text = profile.Null, nil
	case string:
		c.buffer = append(c.buffer, value[:min(len(value), fetchedLength)]...)
		c.classify()
	case []byte:
		c.buffer = append(c.buffer, value[:min(len(value), fetchedLength)]...)
		c.classify()
	case bool:
		c.buffer = strconv.AppendBool(c.buffer, value)
		c.kind, c.text = profile.BoolKind(value), c.buffer
	case int64:
		c.buffer = strconv.AppendInt(c.buffer, value, 10)
		c.kind, c.text = profile.Number, c.buffer
	case float64:
		c.buffer = appendReal(c.buffer, value)
		c.kind, c.text = profile.Number, c.buffer
	default:
		return fmt.Errorf("a value of type %T cannot be read", value)
	}
	return nil
}

func (c *cell) classify() {
	if len(c.buffer) == fetchedLength {
		c.buffer = append(c.buffer, "…"...) // a page may begin with this much white space, and is not blank for that
	}
	c.kind, c.text = c.holds(c.buffer)
}

// appendReal writes 0.0 as SQLite does, which is how null_values would name it.
func appendReal(buffer []byte, value float64) []byte {
	buffer = strconv.AppendFloat(buffer, value, 'f', -1, 64)
	if bytes.IndexByte(buffer, '.') < 0 {
		buffer = append(buffer, ".0"...)
	}
	return buffer
}

// texts knows that a text column is where a list goes, for want of a better type.
func texts(text []byte) (profile.Kind, []byte) {
	trimmed := bytes.TrimSpace(text)
	if string(trimmed) == "[]" || string(trimmed) == "{}" {
		return profile.Null, nil
	}
	return profile.Text, text
}

func numbers(text []byte) (profile.Kind, []byte) { return profile.Number, text }

func mysqlDateValues(text []byte) (profile.Kind, []byte) {
	if bytes.HasPrefix(text, []byte(zeroDate)) {
		return profile.Null, nil
	}
	return profile.Text, text
}

// jsonValues does not look inside an object, so the column is one field. SQLite lets it hold what is no JSON.
func jsonValues(text []byte) (profile.Kind, []byte) {
	text = bytes.TrimSpace(text)
	switch string(text) {
	case "", "null":
		return profile.Null, nil
	case "true":
		return profile.True, text
	case "false":
		return profile.False, text
	}
	switch text[0] {
	case '[':
		return unlessEmpty(profile.List, text, "]")
	case '{':
		return unlessEmpty(profile.Object, text, "}")
	case '"':
		return profile.Text, unquote(text)
	}
	if json.Valid(text) {
		return profile.Number, text
	}
	return profile.Text, text
}

func unlessEmpty(kind profile.Kind, text []byte, closing string) (profile.Kind, []byte) {
	if string(bytes.TrimSpace(text[1:])) == closing {
		return profile.Null, nil
	}
	return kind, text
}

// addEntries takes a JSON list. Of one that was cut short, it takes the entries before the cut.
func addEntries(profiler *profile.Profiler, field *profile.Field, list []byte) {
	decoder := json.NewDecoder(bytes.NewReader(list))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var entry json.RawMessage
		if err = decoder.Decode(&entry); err == nil {
			kind, text := jsonValues(entry)
			profiler.Add(field, kind, text)
		}
	}
}

// unquote leaves a string that was cut short as it is.
func unquote(quoted []byte) []byte {
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		return quoted
	}
	return []byte(text)
}
