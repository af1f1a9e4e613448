package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"crawlwatch/ingest/capped"
	"crawlwatch/ingest/feed"
	"crawlwatch/internal/text"
)

const readLimit = 10 * time.Minute

var errOverdue = fmt.Errorf("reading it takes longer than the limit of %s; name a part of it, or have it written as JSON Lines", text.Span(readLimit))

// feedRequest and feedAnswer pass between the program and the child that reads a feed for it.
type feedRequest struct {
	Parts   []sentPart
	Options feed.Options
}

type sentPart struct {
	feed.Part
	Path []byte // JSON would mangle a name that is not UTF-8
	// Size is that of its content, which is at Start in one of the child's files. It is nil for a file with a name.
	Size  *int64
	Start int64
	File  int
}

type feedAnswer struct {
	feed.Result
	Damage, Err string
}

// ReadFeedIfAsked takes over a process that was started to read a feed. A program that measures feeds calls it first.
func ReadFeedIfAsked() { capped.Serve(answer) }

func answer(request feedRequest) feedAnswer {
	var parts []feed.Part
	var files []*os.File
	for _, sent := range request.Parts {
		part := sent.Part
		part.Path = string(sent.Path)
		if sent.Size != nil {
			if sent.File == len(files) {
				files = append(files, capped.File(sent.File))
			}
			part.Content = io.NewSectionReader(files[sent.File], sent.Start, *sent.Size)
		}
		parts = append(parts, part)
	}
	result, err := feed.Profile(parts, request.Options)
	return feedAnswer{Result: result, Damage: wordsOf(result.Damage), Err: wordsOf(err)}
}

// readInChild is feed.Profile under the caps on memory and time. A part's content must be a capture's.
func readInChild(ctx context.Context, parts []feed.Part, options feed.Options) (feed.Result, error) {
	request := feedRequest{Options: options}
	var files []*os.File
	for _, part := range parts {
		sent := sentPart{Part: part, Path: []byte(part.Path)}
		if part.Content != nil {
			content, start, size := part.Content.Outer()
			file, _ := content.(*os.File)
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
			sent.Size, sent.Start, sent.File = &size, start, slices.Index(files, file)
		}
		request.Parts = append(request.Parts, sent)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, readLimit, errOverdue)
	defer cancel()
	got, err := capped.Call[feedAnswer](ctx, request, files)
	if errors.Is(err, capped.ErrMemory) {
		err = fmt.Errorf("%w; unless it is damaged, have it written as JSON Lines or CSV", err)
	}
	if err != nil {
		return feed.Result{}, fmt.Errorf("%s: %w", feed.NameOf(parts), err)
	}
	got.Result.Damage = errorOf(got.Damage)
	return got.Result, errorOf(got.Err)
}

func wordsOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func errorOf(words string) error {
	if words == "" {
		return nil
	}
	return errors.New(words)
}
