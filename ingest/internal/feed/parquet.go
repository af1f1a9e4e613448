package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"crawlwatch/internal/profile"
)

// parquetFormat gives the fields that the same items have in JSON: structs and maps are objects.
var parquetFormat = format{
	extensions: []string{".parquet"},
	recognises: func(d *document) bool { return bytes.HasPrefix(d.head, []byte("PAR1")) },
	read: func(d *document) error {
		return d.withWhole(func(file *io.SectionReader) error { return readParquet(d, file) })
	},
}

func readParquet(d *document, content *io.SectionReader) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // the library trusts some of what a file says
			err = fmt.Errorf("it is damaged Parquet: %v", fault)
		}
	}()
	file, err := openParquet(content)
	if err != nil {
		return err
	}
	root, err := parquetNodeOf(file.Root(), nil)
	if err != nil {
		return err
	}
	d.found = "Parquet, an item in each row"
	const longestNumber = 64
	r := &parquetReader{Profiler: d.profiler, text: make([]byte, 0, longestNumber)}
	for i := 0; i < len(file.RowGroups()) && err == nil; i++ {
		err = eachParquetRow(d.ctx, file, i, func(columns [][]parquet.Value) error {
			r.Begin()
			r.sample = r.sample[:0]
			err := r.single(root, r.Root(), columns)
			r.Commit(r.sample)
			return err
		})
	}
	return err
}

// parquetNode is a part of the schema.
type parquetNode struct {
	name      []byte
	children  []*parquetNode
	leaves    int
	format    parquetText // of a leaf
	repeated  bool
	definedAt int // the definition level from which on it has a value
	repeatsAt int // the repetition level that begins its next entry
	// wrapper marks the groups that only say that their one child is a list or a map.
	wrapper, isMap, mapEntry bool

	entry [][]parquet.Value // scratch
	// field is the one that it was last found to have under parent.
	parent, field *profile.Field
}

func parquetNodeOf(column *parquet.Column, parent *parquetNode) (*parquetNode, error) {
	if column.Depth() > maxDepth {
		return nil, errTooDeep
	}
	n := &parquetNode{
		name: []byte(column.Name()), repeated: parent != nil && column.Repeated(),
		definedAt: column.MaxDefinitionLevel(), repeatsAt: column.MaxRepetitionLevel(),
	}
	if column.Leaf() {
		n.leaves, n.format = 1, parquetTextOf(column.Type())
		return n, nil
	}
	width := len(column.Columns())
	_, isList := logicalType(column.Type()).(*parquetformat.ListType)
	_, n.isMap = logicalType(column.Type()).(*parquetformat.MapType)
	inWrapper := parent != nil && parent.wrapper && n.repeated
	n.mapEntry = inWrapper && parent.isMap && width == 2
	n.wrapper = width == 1 && (isList || n.isMap || inWrapper && column.Name() != "array")
	for _, childColumn := range column.Columns() {
		child, err := parquetNodeOf(childColumn, n)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
		n.leaves += child.leaves
	}
	if n.leaves == 0 && parent != nil {
		return nil, errors.New("it is damaged Parquet: a group has no columns")
	}
	return n, nil
}

// parquetReader puts rows together. Its methods take the values of a node's leaves, column by column.
type parquetReader struct {
	*profile.Profiler
	text, sample []byte
}

func (r *parquetReader) value(n *parquetNode, f *profile.Field, columns [][]parquet.Value) error {
	if columns[0][0].DefinitionLevel() < n.definedAt {
		r.Add(f, profile.Null, nil)
		return nil
	}
	if !n.repeated {
		return r.single(n, f, columns)
	}
	if !n.mapEntry {
		r.Add(f, profile.List, nil)
	}
	for len(columns[0]) > 0 {
		if err := r.single(n, f, n.nextEntry(columns)); err != nil {
			return err
		}
	}
	return nil
}

// nextEntry takes the values of one entry off the front of each column.
func (n *parquetNode) nextEntry(columns [][]parquet.Value) [][]parquet.Value {
	n.entry = n.entry[:0]
	for i, values := range columns {
		end := 1
		for end < len(values) && values[end].RepetitionLevel() > n.repeatsAt {
			end++
		}
		n.entry, columns[i] = append(n.entry, values[:end]), values[end:]
	}
	return n.entry
}

func (r *parquetReader) single(n *parquetNode, f *profile.Field, columns [][]parquet.Value) error {
	switch {
	case n.format != nil:
		kind, text := n.format(r.text[:0], columns[0][0])
		r.Add(f, kind, text)
		r.sample = r.AppendSample(r.sample, f, text)
		return nil
	case n.wrapper:
		return r.value(n.children[0], f, columns)
	}
	r.Add(f, profile.Object, nil)
	if n.mapEntry && n.children[0].format != nil {
		_, key := n.children[0].format(r.text[:0], columns[0][0])
		field, err := r.Child(f, key)
		if err != nil {
			return err
		}
		return r.value(n.children[1], field, columns[1:])
	}
	for _, child := range n.children {
		if err := r.member(child, f, columns[:child.leaves]); err != nil {
			return err
		}
		columns = columns[child.leaves:]
	}
	return nil
}

func (r *parquetReader) member(n *parquetNode, parent *profile.Field, columns [][]parquet.Value) (err error) {
	if n.parent != parent {
		n.parent = parent
		n.field, err = r.Child(parent, n.name)
	}
	if err != nil {
		return err
	}
	return r.value(n, n.field, columns)
}
