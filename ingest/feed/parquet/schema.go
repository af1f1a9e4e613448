package parquet

import (
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"crawlwatch/internal/profile"
)

// Node is a part of the schema.
type Node struct {
	Name     []byte
	Children []*Node
	// Columns are those of all its leaves.
	Columns  []*Column
	Repeated bool
	// DefinedAt is the definition level from which on it has a value, and RepeatsAt the repetition level of its next entry.
	DefinedAt, RepeatsAt int
	// Wrapper marks the groups that only say that their one child is a list or a map.
	Wrapper bool
	// MapEntry marks the group of a key and its value.
	MapEntry bool
	// Field is for the reader's own use.
	Field, FieldParent *profile.Field

	isMap bool
}

// IsFlat reports whether it has one plain value wherever its parent has one.
func (n *Node) IsFlat() bool { return len(n.Children) == 0 && !n.Repeated }

func logicalType(t parquet.Type) format.LogicalTypeValue {
	if t.LogicalType() == nil {
		return nil
	}
	return t.LogicalType().Value
}

func nodeOf(column *parquet.Column, parent *Node) *Node {
	n := &Node{
		Name: []byte(column.Name()), Repeated: column.Repeated(),
		DefinedAt: column.MaxDefinitionLevel(), RepeatsAt: column.MaxRepetitionLevel(),
	}
	if column.Leaf() {
		n.Columns = []*Column{{text: textOf(column.Type())}}
		return n
	}
	width := len(column.Columns())
	_, isList := logicalType(column.Type()).(*format.ListType)
	_, n.isMap = logicalType(column.Type()).(*format.MapType)
	inWrapper := parent.Wrapper && n.Repeated
	isOldEntry := column.Name() == "array" || column.Name() == string(parent.Name)+"_tuple"
	n.MapEntry = inWrapper && parent.isMap && width == 2
	n.Wrapper = width == 1 && (isList || n.isMap || inWrapper && !isOldEntry)
	for _, childColumn := range column.Columns() {
		child := nodeOf(childColumn, n)
		n.Children = append(n.Children, child)
		n.Columns = append(n.Columns, child.Columns...)
	}
	return n
}
