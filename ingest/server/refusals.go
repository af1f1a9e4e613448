package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
)

// Whatever clients send, refusals are written this often at most, after a first few.
const (
	refusalsWriteEvery = 10 * time.Second
	refusalsWriteBurst = 10
	// refusalsWriteLimit is how long a write may keep a refused client waiting.
	refusalsWriteLimit = 2 * time.Second
)

// refusalLog holds the refused reports that are not in the database yet.
type refusalLog struct {
	writes *rate.Limiter

	mutex   sync.Mutex
	pending store.Refusals
	timer   *time.Timer // set while a write is scheduled
}

func reasonOf(r *request, refused *refusal) store.RefusalReason {
	switch refused.status {
	case http.StatusUnauthorized:
		return store.RefusedToken
	case http.StatusForbidden:
		return store.RefusedScope
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return store.RefusedBusy
	}
	if r.culprit != "" {
		return store.RefusedMaxSources
	}
	return store.RefusedContent
}

// noteRefusal records a report that was not stored, for the checker to tell of. It passes over what was no report.
func (s *Server) noteRefusal(route string, r *request, refused *refusal) {
	if !s.Protected() && isFromWebPage(r.Request) {
		return
	}
	report, isReport := reportIn(route, r, refused)
	trusted := r.grant != nil && r.grant != s.open
	if !isReport || !trusted && report.source == "" {
		return
	}
	entry := store.Refusal{
		Reason: reasonOf(r, refused), Doubtful: report.doubtful && !trusted,
		Count: 1, First: r.began, Last: r.began, RunAt: r.began,
	}
	if !report.at.IsZero() && report.at.Before(r.began) {
		entry.RunAt = report.at
	}
	if crawl.CheckName("source", report.source) == nil && refused.status != http.StatusNotFound {
		entry.Digest = store.NameDigest(report.source)
		if r.grant != nil && secret.Scrub(report.source) == report.source {
			entry.Source = report.source
		}
	}
	s.logRefusals(entry)
	// The first few are in the database before their answer. A busy server's can wait, since most will be sent again.
	if entry.Reason != store.RefusedBusy && s.refusals.writes.Allow() {
		_ = bounded.Do(context.Background(), refusalsWriteLimit, func(context.Context) error { // a slow write goes on by itself
			s.writeRefusals()
			return nil
		})
	}
}

func (s *Server) logRefusals(entries ...store.Refusal) {
	l := &s.refusals
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, entry := range entries {
		l.pending = l.pending.Add(entry)
	}
	if l.timer == nil {
		l.timer = time.AfterFunc(refusalsWriteEvery, func() {
			l.mutex.Lock()
			l.timer = nil
			l.mutex.Unlock()
			s.writeRefusals()
		})
	}
}

// writeRefusals keeps for a later write what the database does not take.
func (s *Server) writeRefusals() {
	l := &s.refusals
	l.mutex.Lock()
	pending := l.pending
	l.pending = nil
	l.mutex.Unlock()
	if len(pending) == 0 {
		return
	}
	err := s.use(context.Background(), func(ctx context.Context, db *store.Store) error {
		return db.UpdateRefusals(ctx, func(all store.Refusals) store.Refusals {
			for _, entry := range pending {
				all = all.Add(entry)
			}
			return all
		})
	})
	if err != nil {
		s.warn("cannot record that reports were refused", err)
		s.logRefusals(pending...)
	}
}
