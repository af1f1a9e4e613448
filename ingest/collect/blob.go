package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/config"
	"crawlwatch/internal/text"
)

var (
	lfsPointer    = text.Pattern(`^version https://git-lfs\.github\.com/spec/v1\s+oid sha256:([0-9a-f]{64})\s+size (\d+)\s*$`)
	errNotFetched = errors.New("content is in Git LFS and not in this clone; run 'git lfs fetch --all' there, and collect again")
)

// read profiles a version of a file.
func (r repository) read(ctx context.Context, source *config.Source, v version) (measure.Place, error) {
	name := fmt.Sprintf("%.10s:%s", v.commit, v.path)
	if v.blob == "" {
		return measure.Place{Reading: measure.NoItems("feed " + name), Notes: []string{"this commit deleted " + v.path}}, nil
	}
	blob, err := feed.NewCapture()
	if err != nil {
		return measure.Place{}, err
	}
	defer blob.Close()
	catFile := r.command(ctx, "cat-file", "blob", v.blob)
	catFile.Stdout = blob
	gitErr := catFile.Run()
	content, err := blob.Content()
	if err != nil || gitErr != nil {
		return measure.Place{}, fmt.Errorf("git cat-file %s: %w", name, cmp.Or(err, gitErr))
	}
	const pointerBytes = 200
	head, _ := io.ReadAll(io.NewSectionReader(content, 0, pointerBytes)) // a fault shows again in the feed
	if pointer := lfsPointer().FindStringSubmatch(string(head)); pointer != nil {
		object, err := os.Open(r.lfsPath(ctx, pointer[1]))
		if errors.Is(err, os.ErrNotExist) {
			err = errNotFetched
		}
		if err != nil {
			return measure.Place{}, fmt.Errorf("%s: its %w", name, err)
		}
		defer object.Close()
		size, _ := strconv.ParseInt(pointer[2], 10, 64)
		content = io.NewSectionReader(object, 0, size)
	}
	return measure.Within(ctx, measure.FeedLimit, func(ctx context.Context) measure.Place {
		return measure.Feed(ctx, source, feed.Part{Path: name, Content: content})
	}), nil
}

// lfsPath is where Git LFS keeps an object. Asking git-lfs itself for it could start a download.
func (r repository) lfsPath(ctx context.Context, id string) string {
	storage, _ := r.output(ctx, "config", "--default=lfs", "lfs.storage") // if git fails, the object is not found
	if !filepath.IsAbs(storage) {
		gitFolder, _ := r.output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
		storage = filepath.Join(gitFolder, storage)
	}
	return filepath.Join(storage, "objects", id[:2], id[2:4], id)
}
