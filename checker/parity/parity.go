// Package parity compares the sinks to which a scraper writes the same rows.
package parity

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"crawlwatch/internal/config"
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

// Of counts the rows in each of a source's sinks and, with verify, compares every id and hash.
func Of(ctx context.Context, setup *config.Setup, name string, verify bool) (*Parity, error) {
	sinks := setup.Config.Source(name).Sinks
	if len(sinks) == 0 {
		return nil, fmt.Errorf("%s has no sinks in the config", name)
	}
	parity := &Parity{Source: name, Rows: map[string]int64{}}
	for sinkName, sink := range sinks {
		limited, cancel := context.WithTimeout(ctx, setup.Config.Checker.ProbeTimeout)
		counted, err := userdb.Count(limited, sink, setup.Database, nil)
		cancel()
		if err != nil {
			return nil, fmt.Errorf("%s: sink %s: %w", name, sinkName, err)
		}
		parity.Rows[sinkName] = counted.Total
	}
	totals := slices.Collect(maps.Values(parity.Rows))
	parity.Spread = slices.Max(totals) - slices.Min(totals)
	if !verify {
		return parity, nil
	}
	var cursors []*cursor
	for _, sinkName := range slices.Sorted(maps.Keys(sinks)) {
		next, stop := iter.Pull2(userdb.Entries(ctx, sinks[sinkName], setup.Database))
		defer stop()
		cursors = append(cursors, &cursor{sink: sinkName, hashed: sinks[sinkName].HashColumn != "", next: next, due: true})
	}
	return parity, parity.compare(cursors)
}

// cursor is a position in one sink's rows, which come in the order of their ids.
type cursor struct {
	userdb.Entry
	sink   string
	next   func() (userdb.Entry, error, bool)
	hashed bool
	due    bool // its entry has been compared
	has    bool // it is not at its end
}

// compare merges the sinks' rows, so it holds one row of each at a time.
func (p *Parity) compare(cursors []*cursor) error {
	p.Differing = new(int64)
	for {
		lowest, err := advance(cursors)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Source, err)
		}
		if lowest == nil {
			return nil
		}
		difference := differenceAt(lowest.ID, cursors)
		if !difference.HashDiffers && len(difference.MissingFrom) == 0 {
			continue
		}
		*p.Differing++
		if len(p.Differences) < maxDifferencesListed {
			p.Differences = append(p.Differences, difference)
		}
	}
}

// advance moves on the cursors that are due, and returns the one with the lowest id, or nil at the end.
func advance(cursors []*cursor) (lowest *cursor, err error) {
	for _, c := range cursors {
		if c.due {
			c.Entry, err, c.has = c.next()
		}
		if err != nil {
			return nil, fmt.Errorf("sink %s: %w", c.sink, err)
		}
		if c.has && (lowest == nil || c.ID < lowest.ID) {
			lowest = c
		}
	}
	return lowest, nil
}

func differenceAt(id string, cursors []*cursor) Difference {
	difference := Difference{ID: id}
	var hash *string
	for _, c := range cursors {
		c.due = c.has && c.ID == id
		if !c.due {
			difference.MissingFrom = append(difference.MissingFrom, c.sink)
		} else if c.hashed {
			if hash != nil && *hash != c.Hash {
				difference.HashDiffers = true
			}
			hash = &c.Hash
		}
	}
	return difference
}
