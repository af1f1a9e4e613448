package parquet

// runs reads small numbers, in runs that either repeat one or pack several.
type runs struct {
	cursor
	width       int64
	index, size int64 // within the run
	isPacked    bool
	packed      []byte
	repeated    int64
}

func newRuns(written []byte, width int64) runs {
	const widest = 32
	r := runs{cursor: cursor{rest: written}, width: width}
	if width > widest {
		r.fail()
	}
	return r
}

func (r *runs) next() int64 {
	if r.width == 0 {
		return 0
	}
	for r.index == r.size && !r.failed {
		r.startRun()
	}
	r.index++
	if r.isPacked {
		return int64(r.unpack(r.packed, r.index-1, r.width))
	}
	return r.repeated
}

func (r *runs) startRun() {
	const groupSize = 8
	header := r.count()
	r.index, r.size, r.isPacked = 0, header>>1, header&1 == 1
	if !r.isPacked {
		r.repeated = r.fixed((r.width + 7) / 8)
		return
	}
	r.packed = r.take(min(r.size*r.width, int64(len(r.rest)))) // some writers leave out the padding of the last run
	r.size *= groupSize
}

// deltas reads numbers that are stored as their differences, in blocks of several packed parts.
type deltas struct {
	*cursor
	parts, partSize int64
	left, last      int64
	started         bool

	least  int64  // of the block's differences
	widths []byte // of the block's further parts
	packed []byte
	width  int64
	index  int64 // within the part
}

func newDeltas(c *cursor) *deltas {
	blockSize := c.count()
	d := &deltas{cursor: c, parts: c.count(), left: c.count(), last: c.signed()}
	d.partSize = blockSize / max(d.parts, 1)
	d.index = d.partSize
	if d.parts == 0 || d.partSize == 0 {
		c.fail()
	}
	return d
}

func (d *deltas) next() int64 {
	if d.left == 0 {
		d.fail()
	}
	d.left--
	if !d.started {
		d.started = true
		return d.last
	}
	if d.index == d.partSize {
		d.startPart()
	}
	d.last += d.least + int64(d.unpack(d.packed, d.index, d.width))
	d.index++
	return d.last
}

func (d *deltas) startPart() {
	const widest = 64
	if len(d.widths) == 0 {
		d.least = d.signed()
		d.widths = d.take(d.parts)
	}
	if len(d.widths) == 0 || d.widths[0] > widest {
		d.fail()
		return
	}
	d.width, d.widths, d.index = int64(d.widths[0]), d.widths[1:], 0
	d.packed = d.take(min(d.partSize*d.width/8, int64(len(d.rest))))
}

func (d *deltas) skipAll() {
	for left := d.left - 1; left > 0 && !d.failed; left -= d.partSize {
		d.startPart()
	}
}
