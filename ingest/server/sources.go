package server

import (
	"context"
	"net/http"

	"crawlwatch/internal/store"
)

// allowSource checks a source against the token and against the limit on their number.
// A new name takes room only while the request lasts, unless noteStored makes it a source.
func (s *Server) allowSource(ctx context.Context, r *request, source string) error {
	r.lastSource = source
	if err := r.grant.checkSource(source); err != nil {
		r.culprit = source
		return err
	}
	if err := s.loadSources(ctx); err != nil {
		return err
	}
	if !s.reserve(r, source) {
		r.culprit = source
		err := refuse(http.StatusUnprocessableEntity, "there is no room for the source %q: server.max_sources is %d",
			source, s.config.Server.MaxSources)
		s.warn("a source is not being watched", err)
		return err
	}
	return nil
}

func (s *Server) reserve(r *request, source string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.sources[source] || r.reserved[source] {
		return true
	}
	full := len(s.sources)+len(s.reserved) >= s.config.Server.MaxSources
	if full && s.reserved[source] == 0 && s.config.Sources[source] == nil {
		return false
	}
	if r.reserved == nil {
		r.reserved = map[string]bool{}
	}
	r.reserved[source] = true
	s.reserved[source]++
	return true
}

func (s *Server) noteStored(source string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sources[source] = true
	delete(s.reserved, source)
}

func (s *Server) releaseSources(r *request) {
	if len(r.reserved) == 0 {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for source := range r.reserved {
		s.reserved[source]--
		if s.reserved[source] <= 0 {
			delete(s.reserved, source)
		}
	}
}

func (s *Server) loadSources(ctx context.Context) error {
	s.mutex.Lock()
	loaded := s.sources != nil
	s.mutex.Unlock()
	if loaded {
		return nil
	}
	return s.use(ctx, func(ctx context.Context, db *store.Store) error {
		names, err := db.Sources(ctx)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if err == nil && s.sources == nil {
			s.sources = map[string]bool{}
			for _, name := range names {
				s.sources[name] = true
			}
		}
		return err
	})
}
