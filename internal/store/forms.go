package store

import (
	"context"
	"strconv"
	"time"
)

// formPrefix begins the names in crawl_meta of the forms that have been acted on. The value is when.
const formPrefix = "form "

// ClaimForm reports whether this caller, of any number on any host, is the first with a form of this id.
// It forgets the claims that are older than keep.
func (s *Store) ClaimForm(ctx context.Context, id string, now time.Time, keep time.Duration) (claimed bool, err error) {
	stamp := func(at time.Time) string { return strconv.FormatInt(micros(at), 10) } // all of one length
	err = s.exec(ctx, `DELETE FROM crawl_meta WHERE name LIKE ? AND value < ?`, formPrefix+"%", stamp(now.Add(-keep)))
	if err != nil {
		return false, err
	}
	added, err := s.changed(ctx, `INSERT INTO crawl_meta (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING`,
		formPrefix+id, stamp(now))
	return added > 0, err
}

// ReleaseForm takes back the claim of a form that changed nothing.
func (s *Store) ReleaseForm(ctx context.Context, id string) error {
	return s.exec(ctx, `DELETE FROM crawl_meta WHERE name = ?`, formPrefix+id)
}
