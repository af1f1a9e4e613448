// Package server takes runs and heartbeats over HTTP.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/time/rate"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/store"
)

// Limits on one request.
const (
	maxBodyBytes = 10 << 20
	maxEntries   = 10_000
	maxNesting   = 32
	// Only a few bodies over this size are held at once, which bounds memory.
	largeBodyBytes = 256 << 10
	largeBodies    = 4
	storeLimit     = 7 * time.Second
)

// Server is the handlers and what they share.
type Server struct {
	config *config.Config
	db     *store.Lazy
	log    *slog.Logger
	grants []*grant
	open   *grant // for a server with no tokens

	// commits has no buffer, so a request that gives up leaves nothing behind in memory.
	commits chan *commit
	large   chan struct{}

	mutex   sync.Mutex
	sources map[string]bool
	// reserved counts the requests in progress for each name that is not among the sources yet.
	reserved map[string]int
	warned   time.Time

	refusals refusalLog

	registry *prometheus.Registry
	requests *prometheus.CounterVec
	stored   prometheus.Counter
}

// New prepares a server. The database need not be up.
func New(cfg *config.Config, db *store.Lazy, log *slog.Logger) (*Server, error) {
	s := &Server{
		config: cfg, db: db, log: log, reserved: map[string]int{},
		commits: make(chan *commit), large: make(chan struct{}, largeBodies),
		refusals: refusalLog{writes: rate.NewLimiter(rate.Every(refusalsWriteEvery), refusalsWriteBurst)},
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "crawlwatch_ingest_requests_total", Help: "Requests by route and status.",
		}, []string{"route", "code"}),
		stored: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "crawlwatch_ingest_runs_stored_total", Help: "Runs that were new or were finished.",
		}),
	}
	s.registry.MustRegister(s.requests, s.stored)
	return s, s.loadGrants()
}

// Protected reports whether requests need a token.
func (s *Server) Protected() bool { return len(s.grants) > 0 }

// Routes is every route by its pattern.
func (s *Server) Routes() map[string]http.HandlerFunc {
	routes := httpserve.HealthRoutes(nil, s.db.Ping)
	routes["GET /metrics"] = promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}).ServeHTTP
	routes["POST /api/v1/runs"] = s.handle("runs", config.AllowReport, s.postRuns)
	routes["POST /api/v1/heartbeats"] = s.handle("heartbeats", config.AllowReport, s.postHeartbeats)
	routes["POST /api/v1/sources/{source}/trigger"] = s.handle("trigger", config.AllowTrigger, s.trigger)
	routes["GET /api/v1/sources/{source}/profiling"] = s.handle("profiling", config.AllowReport, s.profiling)
	ping := s.handle("ping", config.AllowReport, s.ping)
	routes["/ping/{token}/{source}"], routes["/ping/{token}/{source}/{action...}"] = ping, ping
	return routes
}

// Handler serves the routes, and explains a ping address that has too few parts to match one.
func (s *Server) Handler() http.Handler {
	return httpserve.Mux(s.Routes(), map[string]http.HandlerFunc{"/ping/": func(w http.ResponseWriter, r *http.Request) {
		refused := &refusal{status: http.StatusNotFound, reason: "not found; " + pingForm}
		r.SetPathValue("token", strings.Trim(strings.TrimPrefix(r.URL.Path, "/ping/"), "/"))
		s.noteRefusal("ping", &request{Request: r, w: w, grant: s.grantOf(r), began: crawl.Now()}, refused)
		httpserve.Refuse(w, refused.status, refused.reason)
	}})
}

// refusal is an answer that the client can act on. Any other error means that the database is down.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

func refuse(status int, format string, args ...any) error {
	return &refusal{status: status, reason: fmt.Sprintf(format, args...)}
}

type request struct {
	*http.Request
	w     http.ResponseWriter
	grant *grant
	began time.Time
	body  []byte
	// head is the start of the body as it was sent, which outlasts it.
	head []byte
	// isLarge says that the body has taken one of the places for large ones.
	isLarge bool
	// lastSource is the latest source that was checked, and culprit one that was not allowed.
	lastSource, culprit string
	// reserved holds the new source names that this request has claimed room for.
	reserved map[string]bool
}

// handle checks a request's token, rate and size, and turns its handler's error into an answer.
// Nothing here logs a path, since a ping's holds a token.
func (s *Server) handle(route, needs string, handler func(context.Context, *request) (status int, err error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status, req := 0, &request{Request: r, w: w, began: crawl.Now()}
		defer s.releaseBody(req)
		err := s.authorise(req, needs)
		if err == nil {
			err = s.readBody(req)
		}
		w.Header().Set("Cache-Control", "no-cache, no-store") // a cached answer to a ping would be a lost run
		if err == nil {
			status, err = handler(r.Context(), req)
			s.releaseSources(req)
		}
		if err != nil {
			refused, is := errors.AsType[*refusal](err)
			if !is {
				s.warn("cannot store", err)
				refused = &refusal{status: http.StatusServiceUnavailable, reason: "the database is unavailable; send it again"}
			}
			status = refused.status
			s.noteRefusal(route, req, refused)
			httpserve.Refuse(w, status, refused.reason)
		}
		s.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	}
}

// use gives some work the database and a time limit. The time spent on a request's body does not count against that.
func (s *Server) use(ctx context.Context, work func(context.Context, *store.Store) error) error {
	ctx, cancel := context.WithTimeout(ctx, storeLimit)
	defer cancel()
	return s.db.Use(ctx, func(db *store.Store) error { return work(ctx, db) })
}

// warn logs a fault every few seconds, not for every request.
func (s *Server) warn(message string, err error) {
	const every = 5 * time.Second
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if time.Since(s.warned) > every && !errors.Is(err, context.Canceled) {
		s.warned = time.Now()
		s.log.Warn(message, "error", err)
	}
}
