package feed

import "encoding/xml"

// xmlNames keeps <title> and <media:title> apart. A name that only one namespace has needs no prefix.
type xmlNames struct {
	ofRoot   string            // its namespace
	prefixes map[string]string // by namespace
	spaces   map[string]string // by name
}

const severalSpaces = "\x00"

func (n *xmlNames) note(element xml.StartElement) {
	n.noteName(element.Name)
	for _, attribute := range element.Attr {
		switch {
		case attribute.Name.Space == "xmlns":
			n.prefixes[attribute.Value] = attribute.Name.Local
		case attribute.Name.Local == "xmlns":
			n.prefixes[attribute.Value] = ""
		case attribute.Name.Space != "":
			n.noteName(attribute.Name)
		}
	}
}

func (n *xmlNames) noteName(name xml.Name) {
	space, seen := n.spaces[name.Local]
	if !seen {
		n.spaces[name.Local] = name.Space
	} else if space != name.Space {
		n.spaces[name.Local] = severalSpaces
	}
}

func (n *xmlNames) fieldName(name xml.Name) string {
	if name.Space == "" || n.spaces[name.Local] != severalSpaces {
		return name.Local
	}
	prefix, declared := n.prefixes[name.Space]
	if !declared {
		prefix = name.Space // the decoder has left it there
	}
	if prefix == "" || name.Space == n.ofRoot {
		return name.Local
	}
	return prefix + ":" + name.Local
}
