package feed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// zipFormat is an archive or a workbook. An archive is read as a folder is.
var zipFormat = format{
	recognises: func(d *document) bool {
		return bytes.HasPrefix(d.head, []byte("PK\x03\x04")) || bytes.HasPrefix(d.head, []byte("PK\x05\x06"))
	},
	read: func(d *document) error {
		return d.withWhole(func(file *io.SectionReader) error { return readZip(d, file) })
	},
}

var tarFormat = format{
	recognises: func(d *document) bool {
		const magicAt = 257
		return !d.isText() && bytes.HasPrefix(d.head[min(magicAt, len(d.head)):], []byte("ustar"))
	},
	read: func(d *document) error {
		return d.withWhole(func(file *io.SectionReader) error { return readTar(d, file) })
	},
}

func readZip(d *document, file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return fmt.Errorf("it is not a whole zip archive or xlsx workbook: %w", err)
	}
	byName, size := map[string]*zip.File{}, uint64(0)
	for _, member := range archive.File {
		if member.Mode().IsRegular() {
			byName[path.Clean(member.Name)] = member
			size += min(member.UncompressedSize64, maxUnpackedBytes+1) // reading more than that is an error
		}
	}
	switch {
	case size > maxUnpackedBytes:
		return errUnpacksTooFar
	case byName["xl/workbook.xml"] != nil:
		return readXLSX(d, file, archive)
	case byName["[Content_Types].xml"] != nil, byName["mimetype"] != nil:
		return errors.New("it is an office document, but no xlsx workbook; have it written as xlsx or CSV")
	}
	unpacked, err := NewCapture()
	if err != nil {
		return err
	}
	defer unpacked.Close()
	return readMembers(d, byName, func(member *zip.File) (*io.SectionReader, error) {
		content, err := member.Open()
		if err != nil {
			return nil, err
		}
		size, err := io.Copy(unpacked, content)
		all, _ := unpacked.Content() // the copy has had its error
		return io.NewSectionReader(all, all.Size()-size, size), err
	})
}

func readTar(d *document, file *io.SectionReader) error {
	byName := map[string]*io.SectionReader{}
	for archive := tar.NewReader(file); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return readMembers(d, byName, func(member *io.SectionReader) (*io.SectionReader, error) { return member, nil })
		}
		if err != nil {
			return fmt.Errorf("it is not a whole tar archive: %w", err)
		}
		if header.Typeflag == tar.TypeReg {
			start, _ := file.Seek(0, io.SeekCurrent) // a section can always tell
			byName[path.Clean(header.Name)] = io.NewSectionReader(file, start, header.Size)
		}
	}
}

func readMembers[Member any](d *document, byName map[string]Member, open func(Member) (*io.SectionReader, error)) (err error) {
	if d.readMembers == nil {
		return errors.New("it is an archive inside another; name the inner one before it is packed")
	}
	names := slices.Sorted(maps.Keys(byName))
	if d.Members == "" {
		names, err = feedsAmong(names)
	} else {
		names = slices.DeleteFunc(names, func(name string) bool { return name != d.Members && !doublestar.MatchUnvalidated(d.Members, name) })
	}
	if err != nil {
		return err
	}
	members := make([]Part, len(names))
	for i, name := range names {
		members[i].Path = d.Path + "/" + name
		members[i].Content, err = open(byName[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	d.isArchive = true
	return d.readMembers(members)
}
