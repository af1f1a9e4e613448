package checker

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"crawlwatch/internal/userdb"
)

const maxDifferencesListed = 100

// Parity is how far a source's sinks agree.
type Parity struct {
	Source string           `json:"source"`
	Rows   map[string]int64 `json:"rows"`
	Spread int64            `json:"spread"`
	// Differing and the first of the Differences are known only after a verification.
	Differing   *int64       `json:"differing,omitempty"`
	Differences []Difference `json:"differences,omitempty"`
}

// Difference is one id on which the sinks disagree.
type Difference struct {
	ID          string   `json:"id"`
	MissingFrom []string `json:"missing_from,omitempty"`
	HashDiffers bool     `json:"hash_differs,omitempty"`
}

// Parity counts the rows in each of a source's sinks and, with verify, compares every id and hash.
func (c *Checker) Parity(ctx context.Context, name string, verify bool) (*Parity, error) {
	sinks := c.Setup.Config.Source(name).Sinks
	if len(sinks) == 0 {
		return nil, fmt.Errorf("%s has no sinks in the config", name)
	}
	parity := &Parity{Source: name, Rows: map[string]int64{}}
	for sinkName, sink := range sinks {
		limited, cancel := context.WithTimeout(ctx, c.Setup.Config.Checker.ProbeTimeout)
		counted, err := userdb.Count(limited, sink, c.Setup.Database, nil)
		if cancel(); err != nil {
			return nil, fmt.Errorf("%s: sink %s: %w", name, sinkName, err)
		}
		parity.Rows[sinkName] = counted.Total
	}
	totals := slices.Collect(maps.Values(parity.Rows))
	if parity.Spread = slices.Max(totals) - slices.Min(totals); !verify {
		return parity, nil
	}
	var cursors []*cursor
	for _, sinkName := range slices.Sorted(maps.Keys(sinks)) {
		next, stop := iter.Pull2(userdb.Entries(ctx, sinks[sinkName], c.Setup.Database))
		defer stop()
		cursors = append(cursors, &cursor{sink: sinkName, hashed: sinks[sinkName].HashColumn != "", next: next, due: true})
	}
	return parity, parity.compare(cursors)
}

// cursor is a position in one sink's rows, which come in the order of their ids.
type cursor struct {
	userdb.Entry
	sink             string
	next             func() (userdb.Entry, error, bool)
	hashed, due, has bool
}

// compare merges the sinks' rows, so it holds one row of each at a time.
func (p *Parity) compare(cursors []*cursor) (err error) {
	for p.Differing = new(int64); ; {
		var lowest *cursor
		for _, c := range cursors {
			if c.due {
				if c.Entry, err, c.has = c.next(); err != nil {
					return fmt.Errorf("%s: sink %s: %w", p.Source, c.sink, err)
				}
			}
			if c.has && (lowest == nil || c.ID < lowest.ID) {
				lowest = c
			}
		}
		if lowest == nil {
			return nil
		}
		difference := Difference{ID: lowest.ID}
		var hash *string
		for _, c := range cursors {
			if c.due = c.has && c.ID == lowest.ID; !c.due {
				difference.MissingFrom = append(difference.MissingFrom, c.sink)
			} else if c.hashed {
				difference.HashDiffers, hash = difference.HashDiffers || hash != nil && *hash != c.Hash, &c.Hash
			}
		}
		if difference.HashDiffers || len(difference.MissingFrom) > 0 {
			if *p.Differing++; len(p.Differences) < maxDifferencesListed {
				p.Differences = append(p.Differences, difference)
			}
		}
	}
}
