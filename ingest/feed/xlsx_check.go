package feed

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
)

// sheetCheck is what the library does not tell while it streams: it takes damage for the end, and a formula for a blank.
type sheetCheck struct {
	files    map[string]string // of the sheets, by the id of their relation
	formulas map[cellIn]formula
}

type cellIn struct{ file, cell string }

type formula struct {
	text   string
	isText bool
}

func checkSheets(archive *zip.Reader) (*sheetCheck, error) {
	c := &sheetCheck{files: map[string]string{}, formulas: map[cellIn]formula{}}
	for _, member := range archive.File {
		if extension := path.Ext(member.Name); extension != ".xml" && extension != ".rels" {
			continue
		}
		if err := c.read(member); !errors.Is(err, io.EOF) {
			return c, fmt.Errorf("it is a damaged workbook: %s: %w", member.Name, err)
		}
	}
	return c, nil
}

func (c *sheetCheck) read(member *zip.File) error {
	name := path.Base(member.Name)
	content, err := member.Open()
	var cell xml.StartElement
	for decoder := xml.NewDecoder(content); err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		switch element, _ := token.(xml.StartElement); {
		case element.Name.Local == "Relationship" && name == "workbook.xml.rels":
			c.files[attribute(element, "Id")] = path.Base(attribute(element, "Target"))
		case element.Name.Local == "c":
			cell = element
		case element.Name.Local == "f":
			var text string
			err = decoder.DecodeElement(&text, &element)
			c.formulas[cellIn{name, attribute(cell, "r")}] = formula{"=" + text, attribute(cell, "t") == "str"}
		}
	}
	return err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
