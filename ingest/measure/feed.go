package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
)

// FeedLimit is how long a feed may take to find and to read.
const FeedLimit = readLimit + time.Minute

// Within gives up on a place that takes longer than a limit to read.
func Within(ctx context.Context, limit time.Duration, read func(context.Context) Place) Place {
	place, err := bounded.Get(ctx, limit, func(ctx context.Context) (Place, error) { return read(ctx), nil })
	if err != nil {
		return Place{Err: err}
	}
	return place
}

// Feed profiles some parts as a source's feed.
func Feed(ctx context.Context, source *config.Source, parts ...feed.Part) Place {
	options := feed.Options{
		Key: source.FeedKey, Columns: source.FeedColumns, NullValues: source.NullValues,
		Profiling: source.Rules.Profiling,
		Fields:    slices.AppendSeq(source.Rules.Profiling.Named(), maps.Keys(source.Rules.MaxNullShare)),
	}
	result, err := readInChild(ctx, parts, options)
	return Place{Reading: result.Reading, Notes: result.Notes, CutOff: result.CutOff, Damage: result.Damage, Err: err}
}

// Printed profiles what was printed, with a capture for each time that the program ran.
func Printed(ctx context.Context, source *config.Source, name string, captures ...*feed.Capture) Place {
	var parts []feed.Part
	for _, capture := range captures {
		content, err := capture.Content()
		if err != nil {
			return Place{Err: fmt.Errorf("%s: %w", name, err)}
		}
		if content.Size() > 0 {
			parts = append(parts, feed.Part{Path: name, Content: content, Printed: true})
		}
	}
	if len(parts) == 0 {
		return NothingWritten(name)
	}
	return Feed(ctx, source, parts...)
}

func stream(ctx context.Context, source *config.Source, name string, content io.Reader) Place {
	capture, err := feed.CaptureAll(content)
	if err != nil {
		return Place{Err: fmt.Errorf("%s: %w", name, err)}
	}
	defer capture.Close()
	return Printed(ctx, source, name, capture)
}

// NoItems is a count of 0.
func NoItems(origin string) crawl.Reading {
	return crawl.Reading{Origin: origin, Figures: crawl.Figures{Items: new(int64(0))}}
}

// NothingWritten stands for a feed that was named and that the run did not write.
func NothingWritten(name string) Place {
	return Place{Fallback: NoItems("feed " + name), Notes: []string{"this run wrote nothing to the feed " + name}, Unwritten: true}
}

// Profile reads a feed that belongs to no run: a path, the standard input, or else the one that the source names.
func Profile(ctx context.Context, path string, source *config.Source) (reading crawl.Reading, notes []string, err error) {
	place := profile(ctx, path, source)
	if place.Unwritten {
		return place.Fallback, nil, nil
	}
	if place.Damage != nil {
		place.Notes = append(place.Notes, place.Damage.Error())
	}
	return place.Reading, place.Notes, place.Err
}

func profile(ctx context.Context, path string, source *config.Source) Place {
	if path == "" && len(source.FeedCommand) > 0 {
		// A run that began in 1970 has a command that selects by time print all that there is.
		return Command(ctx, source, &crawl.Run{StartedAt: time.Unix(0, 0)}, nil)
	}
	var err error
	if path == "" {
		path, err = configuredFeed(source)
	}
	switch {
	case err != nil:
		return Place{Err: err}
	case path == "":
		return Place{Err: errors.New("the source has neither feed nor feed_command; give a path")}
	case path == config.PrintedFeed:
		return stream(ctx, source, "standard input", os.Stdin)
	}
	parts, err := feed.Files(path)
	if err != nil {
		return Place{Err: err}
	}
	return Feed(ctx, source, parts...)
}

// configuredFeed prefers the one in the source's workdir, if that is there.
func configuredFeed(source *config.Source) (string, error) {
	paths, err := source.FeedPaths("")
	if len(paths) == 0 {
		return "", err
	}
	workdir, _ := source.Workdir.Path() // without it, the other path is left
	if len(paths) > 1 && workdir != "" {
		inWorkdir := filepath.Join(workdir, paths[0])
		_, err = feed.Match(inWorkdir)
		if err == nil {
			return inWorkdir, nil
		}
	}
	return paths[len(paths)-1], nil
}
