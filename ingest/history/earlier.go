package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

// earlierImports finds stored runs by their time and figures. Their ids will not do, because those were made from
// the source's name, which a rename may have changed since.
type earlierImports struct {
	db *store.Store
	// ids has an entry for each stored source, which is nil until a row names that source.
	ids map[string]map[fingerprint]string
}

type fingerprint [sha256.Size]byte

func fingerprintOf(run *crawl.Run) (fingerprint, error) {
	// Printing makes an empty map and none alike, as storing does.
	maps := fmt.Sprint(run.Nulls, run.Statuses, run.NetworkErrors)
	content, err := json.Marshal([]any{
		run.StartedAt.UnixMicro(), run.FinishedAt.UnixMicro(), run.Status,
		run.Items, run.Errors, run.HTTP429, run.Requests, maps,
	})
	return sha256.Sum256(content), err
}

// reuseID gives a run the id of its stored copy, if there is one, so that the store takes it for a repeat.
func (e *earlierImports) reuseID(ctx context.Context, run *crawl.Run) error {
	if e.db == nil {
		return nil
	}
	ids, err := e.idsOf(ctx, run.Source)
	if err != nil {
		return fmt.Errorf("reading the stored runs of %s: %w", run.Source, err)
	}
	if len(ids) == 0 {
		return nil
	}
	key, err := fingerprintOf(run)
	run.ID = cmp.Or(ids[key], run.ID)
	return err
}

func (e *earlierImports) idsOf(ctx context.Context, source string) (map[fingerprint]string, error) {
	if e.ids == nil {
		sources, err := e.db.Sources(ctx)
		if err != nil {
			return nil, err
		}
		e.ids = map[string]map[fingerprint]string{}
		for _, name := range sources {
			e.ids[name] = nil
		}
	}
	ids, isStored := e.ids[source]
	if !isStored || ids != nil {
		return ids, nil
	}
	ids, err := e.read(ctx, source)
	e.ids[source] = ids
	return ids, err
}

func (e *earlierImports) read(ctx context.Context, source string) (map[fingerprint]string, error) {
	queue, err := e.db.Queue(ctx, source, time.Time{})
	if err != nil {
		return nil, err
	}
	ids := map[fingerprint]string{}
	for runs, err := range e.db.History(ctx, queue, time.Time{}) {
		if err != nil {
			return nil, err
		}
		for i := range runs {
			if len(runs[i].ID) != hex.EncodedLen(idBytes) {
				continue // it came with an id of its own
			}
			key, err := fingerprintOf(&runs[i])
			if err != nil {
				return nil, err
			}
			ids[key] = runs[i].ID
		}
	}
	return ids, nil
}
