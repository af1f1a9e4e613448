package feed

import (
	"bytes"
	"io"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"crawlwatch/ingest/feed/parquet"
	"crawlwatch/internal/profile"
)

// parquetFormat gives the fields that the same items have in JSON: structs and maps are objects.
var parquetFormat = format{
	recognises: func(d *document) bool { return bytes.HasPrefix(d.head, []byte(parquet.Magic)) && !d.isText() },
	read: func(d *document) error {
		return d.withWhole(func(file *io.SectionReader) error { return readParquet(d, file) })
	},
}

// readParquet reads the row groups side by side.
func readParquet(d *document, content *io.SectionReader) error {
	const mostWorkers = 4 // each holds a page of every column
	d.found = "Parquet, an item in each row"
	file, err := parquet.Open(content)
	if err != nil {
		return err
	}
	var taken atomic.Int64
	readGroups := func(p *profile.Profiler) error {
		r, root := &parquetReader{Profiler: p}, file.Schema()
		for group := int(taken.Add(1) - 1); group < file.Groups(); group = int(taken.Add(1) - 1) {
			p.MoveTo(d.start + file.RowsBefore(group))
			if err := file.EachRow(group, root, r.row); err != nil {
				return err
			}
		}
		return nil
	}
	if file.Groups() == 1 || d.skipItems > 0 {
		return readGroups(d.profiler)
	}
	d.workers = make([]*profile.Profiler, min(runtime.GOMAXPROCS(0), mostWorkers, file.Groups()))
	newProfiler := profile.Team(d.options.ofProfile())
	var workers errgroup.Group
	for i := range d.workers {
		workers.Go(func() error {
			d.workers[i] = newProfiler()
			return readGroups(d.workers[i])
		})
	}
	return workers.Wait()
}

// parquetReader puts rows together. Each of its methods moves a node's columns past what it has read.
type parquetReader struct {
	*profile.Profiler
	sample []byte
}

// isPandasIndex recognises the row numbers that pandas stores, which are no field of the items.
func isPandasIndex(n *parquet.Node) bool {
	return n.IsFlat() && bytes.HasPrefix(n.Name, []byte("__index_level_"))
}

func (r *parquetReader) row(root *parquet.Node) error {
	r.Begin()
	r.sample = r.sample[:0]
	for _, n := range root.Children {
		var err error
		switch {
		case n.Field != nil && n.IsFlat() && !r.WantsSample() && n.Columns[0].HasNext(): // the quick way, with no copy
			kind, text := n.Columns[0].Text()
			r.Add(n.Field, kind, text)
			n.Columns[0].Skip()
		case isPandasIndex(n):
			err = r.pass(n)
		default:
			err = r.member(n, r.Root(), 1)
		}
		if err != nil {
			return err
		}
	}
	r.Commit(r.sample)
	return nil
}

func (r *parquetReader) member(n *parquet.Node, parent *profile.Field, depth int) (err error) {
	if n.FieldParent != parent {
		n.FieldParent = parent
		n.Field, err = r.Child(parent, n.Name)
	}
	if err != nil {
		return err
	}
	return r.value(n, n.Field, depth)
}

func (r *parquetReader) value(n *parquet.Node, f *profile.Field, depth int) error {
	first := n.Columns[0]
	switch {
	case first.Definition < n.DefinedAt:
		r.Add(f, profile.Null, nil)
		return r.pass(n)
	case !n.Repeated:
		return r.single(n, f, depth)
	case !n.MapEntry:
		r.Add(f, profile.List, nil)
		depth++
	}
	for {
		err := r.single(n, f, depth)
		if err != nil || first.Repetition < n.RepeatsAt {
			return err
		}
	}
}

func (r *parquetReader) single(n *parquet.Node, f *profile.Field, depth int) error {
	switch {
	case depth > profile.MaxDepth:
		return profile.ErrTooDeep
	case len(n.Children) == 0:
		kind, text := n.Columns[0].Text()
		r.AddCopy(f, kind, text)
		r.sample = r.AppendSample(r.sample, f, text)
		return r.pass(n)
	case n.Wrapper:
		return r.value(n.Children[0], f, depth)
	}
	r.Add(f, profile.Object, nil)
	if n.MapEntry && len(n.Children[0].Children) == 0 {
		return r.mapEntry(n.Children[0], n.Children[1], f, depth+1)
	}
	for _, child := range n.Children {
		err := r.member(child, f, depth+1)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetReader) mapEntry(key, value *parquet.Node, parent *profile.Field, depth int) error {
	_, name := key.Columns[0].Text()
	f, err := r.Child(parent, name)
	if err == nil {
		err = r.pass(key)
	}
	if err != nil {
		return err
	}
	return r.value(value, f, depth)
}

// pass moves each of a node's columns on by one value.
func (r *parquetReader) pass(n *parquet.Node) error {
	for _, column := range n.Columns {
		err := column.Next()
		if err != nil {
			return err
		}
	}
	return nil
}
