package store

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/segmentio/encoding/json"
)

// A writer takes longer to make than a run takes to pack.
var (
	packers = sync.Pool{New: func() any {
		zipped, _ := gzip.NewWriterLevel(nil, gzip.BestCompression) // the level is valid
		return zipped
	}}
	unpackers = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

// pack gives gzipped JSON.
func pack(value any) ([]byte, error) {
	var body bytes.Buffer
	zipped := packers.Get().(*gzip.Writer)
	defer packers.Put(zipped)
	zipped.Reset(&body)
	err := errors.Join(json.NewEncoder(zipped).Encode(value), zipped.Close())
	return body.Bytes(), err
}

func unpack(body []byte, into any) error {
	unzipped := unpackers.Get().(*gzip.Reader)
	defer unpackers.Put(unzipped)
	if err := unzipped.Reset(bytes.NewReader(body)); err != nil {
		return err
	}
	encoded, err := io.ReadAll(unzipped)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}
