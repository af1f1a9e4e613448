package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

// RefusalReason says why an ingest server did not store a report.
type RefusalReason string

// The reasons.
const (
	RefusedToken      RefusalReason = "token"
	RefusedScope      RefusalReason = "scope"
	RefusedMaxSources RefusalReason = "max_sources"
	RefusedContent    RefusalReason = "content"
	// RefusedBusy is any answer that asks the client to try again.
	RefusedBusy RefusalReason = "busy"
)

// RefusalsKept bounds the sources that are remembered for each kind of refusal.
const RefusalsKept = 50

// Refusal counts one source's reports that were refused for one reason. It holds nothing that a client wrote,
// apart from a source's name that came with a valid token.
type Refusal struct {
	Reason RefusalReason `json:"reason"`
	// Digest is NameDigest of the source, or empty if the reports named none.
	Digest string `json:"digest,omitempty"`
	Source string `json:"source,omitempty"`
	// Doubtful marks requests that may have been no reports at all.
	Doubtful bool      `json:"doubtful,omitempty"`
	Count    int64     `json:"count"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
	// RunAt is the time of the latest run among them.
	RunAt time.Time `json:"run_at"`
	// Told says that a pass has seen them all.
	Told bool `json:"told,omitempty"`
}

// NameDigest lets a name from an unknown client be recognised later without being kept.
func NameDigest(source string) string {
	const digestBytes = 8
	sum := sha256.Sum256([]byte(source))
	return hex.EncodeToString(sum[:digestBytes])
}

// Refusals has one entry for each reason and source, the least recent first.
type Refusals []Refusal

// Index finds the entry that has the same reason and source as another, or returns -1.
func (all Refusals) Index(r Refusal) int {
	return slices.IndexFunc(all, func(other Refusal) bool { return other.Reason == r.Reason && other.Digest == r.Digest })
}

// Add counts more refusals. A new source may push out the least recent one of its kind.
func (all Refusals) Add(r Refusal) Refusals {
	if i := all.Index(r); i >= 0 {
		old := all[i]
		r.Source, r.Doubtful = cmp.Or(r.Source, old.Source), r.Doubtful && old.Doubtful
		r.Count, r.First = r.Count+old.Count, old.First
		r.Last, r.RunAt = crawl.Latest(r.Last, old.Last), crawl.Latest(r.RunAt, old.RunAt)
		all = slices.Delete(all, i, i+1)
	}
	alike := func(other Refusal) bool { return other.Reason == r.Reason && other.Doubtful == r.Doubtful }
	kept := 0
	for _, other := range all {
		if alike(other) {
			kept++
		}
	}
	if kept >= RefusalsKept {
		oldest := slices.IndexFunc(all, alike)
		all = slices.Delete(all, oldest, oldest+1)
	}
	return append(all, r)
}

// Refusals returns what the ingest servers have refused.
func (s *Store) Refusals(ctx context.Context) (Refusals, error) {
	return meta[Refusals](ctx, s.session, metaRefusals)
}

// UpdateRefusals changes them, while other servers and the checker wait.
func (s *Store) UpdateRefusals(ctx context.Context, update func(Refusals) Refusals) error {
	return s.write(ctx, func(tx session) error {
		err := tx.exec(ctx, `INSERT INTO crawl_meta (name, value) VALUES (?, '[]')
			ON CONFLICT (name) DO UPDATE SET value = crawl_meta.value`, metaRefusals)
		if err != nil {
			return err
		}
		all, err := meta[Refusals](ctx, tx, metaRefusals)
		if err != nil {
			return err
		}
		return tx.setMeta(ctx, metaRefusals, update(all))
	})
}
