package feed

import (
	"bytes"
	"errors"
)

// lfsFormat is what a checkout holds in place of a large file that Git LFS has not fetched.
var lfsFormat = format{
	recognises: func(d *document) bool {
		return bytes.HasPrefix(d.head, []byte("version https://git-lfs.github.com/spec/"))
	},
	read: func(*document) error {
		return errors.New("it is a Git LFS pointer, and not the file itself; fetch that with 'git lfs pull'")
	},
}
