package parquet

import (
	"fmt"
	"iter"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/profile"
)

// The fields of SchemaElement.
const (
	elementType = iota + 1
	elementLength
	elementRepetition
	elementName
	elementChildren
	elementConverted
	elementScale
	elementLogical = 10
)

// The values of FieldRepetitionType.
const required, repeated = 0, 2

// The physical types.
const (
	booleanType = iota
	int32Type
	int64Type
	int96Type
	floatType
	doubleType
	bytesType
	fixedBytesType
)

// annotation is a type's number in the union LogicalType, and in the older ConvertedType.
type annotation struct{ logical, converted int64 }

var (
	mapAnnotation     = annotation{logical: 2, converted: 1}
	listAnnotation    = annotation{logical: 3, converted: 3}
	decimalAnnotation = annotation{logical: 5, converted: 5}
	dateAnnotation    = annotation{logical: 6, converted: 6}
)

func (a annotation) marks(element *record) bool {
	converted := element[elementConverted]
	return element[elementLogical].record()[a.logical].isSet || converted.isSet && converted.number == a.converted
}

// A list takes two nodes of the schema besides its entry's, and a map three.
const (
	maxNodes = 4 * crawl.MaxFields
	maxLevel = 3 * profile.MaxDepth
)

// Node is a part of the schema.
type Node struct {
	Name     []byte
	Children []*Node
	// Columns are those of all its leaves.
	Columns  []*Column
	Repeated bool
	// DefinedAt is the definition level from which on it has a value, and RepeatsAt the repetition level of its next entry.
	DefinedAt, RepeatsAt int64
	// Wrapper marks the groups that only say that their one child is a list or a map.
	Wrapper bool
	// MapEntry marks the group of a key and its value.
	MapEntry bool
	// Field is for the reader's own use.
	Field, FieldParent *profile.Field

	isMap bool
}

// schemaReader makes a tree of the list in which the footer holds the schema.
type schemaReader struct {
	next    func() (record, bool)
	nodes   int
	columns []*Column
}

func readSchema(elements thriftValue) (*Node, error) {
	next, stop := iter.Pull(elements.records())
	defer stop()
	reader := schemaReader{next: next}
	return reader.node(&Node{}, 0)
}

func (s *schemaReader) node(parent *Node, level int) (*Node, error) {
	element, found := s.next()
	s.nodes++
	switch {
	case !found:
		return nil, damaged("its schema breaks off")
	case s.nodes > maxNodes:
		return nil, profile.ErrTooManyFields
	case level > maxLevel:
		return nil, profile.ErrTooDeep
	}
	n := &Node{Name: element[elementName].body, DefinedAt: parent.DefinedAt, RepeatsAt: parent.RepeatsAt}
	repetition, width := element[elementRepetition].number, element[elementChildren].number
	if level > 0 && repetition != required {
		n.DefinedAt++
	}
	if level > 0 && repetition == repeated {
		n.Repeated = true
		n.RepeatsAt++
	}
	inWrapper := parent.Wrapper && n.Repeated
	n.isMap = mapAnnotation.marks(&element)
	n.MapEntry = inWrapper && parent.isMap && width == 2
	isOldEntry := string(n.Name) == "array" || string(n.Name) == string(parent.Name)+"_tuple"
	n.Wrapper = level > 0 && width == 1 && (listAnnotation.marks(&element) || n.isMap || inWrapper && !isOldEntry)
	first := len(s.columns)
	if level > 0 && width <= 0 {
		column, err := newColumn(n, &element)
		if err != nil {
			return nil, err
		}
		s.columns = append(s.columns, column)
	}
	for range width {
		child, err := s.node(n, level+1)
		if err != nil {
			return nil, err
		}
		n.Children = append(n.Children, child)
	}
	n.Columns = s.columns[first:]
	return n, nil
}

func newColumn(leaf *Node, element *record) (*Column, error) {
	widths := map[int64]int64{
		booleanType: 1, int32Type: 4, int64Type: 8, int96Type: 12, floatType: 4, doubleType: 8,
		bytesType: 0, fixedBytesType: element[elementLength].number,
	}
	physical := element[elementType]
	width, known := widths[physical.number]
	if !physical.isSet || !known || width <= 0 && physical.number != bytesType || width > maxPageBytes {
		return nil, damaged(fmt.Sprintf("the column %.100q has no type", leaf.Name))
	}
	return &Column{leaf: leaf, physical: physical.number, width: width, text: textOf(element)}, nil
}
