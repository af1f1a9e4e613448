package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"unicode/utf8"

	"crawlwatch/ingest/logs"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/store"
)

// measure returns how deeply a JSON text nests, and how many commas its outermost value has.
func measure(body []byte) (deepest, commas int) {
	depth, inString := 0, false
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth == 1:
			commas++
		}
	}
	return deepest, commas
}

// decodeEach reads one JSON object or an array of them, and refuses the whole request if any is bad.
func decodeEach[T any](body []byte, decode func([]byte, *T) error) ([]T, error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if !utf8.Valid(body) && !json.Valid(body) {
		return nil, refuse(http.StatusBadRequest, "the body is not JSON in UTF-8; send that, %s", encodingRemedy)
	}
	deepest, commas := measure(body)
	if deepest > maxNesting {
		return nil, refuse(http.StatusUnprocessableEntity, "the JSON is nested deeper than %d", maxNesting)
	}
	entries := []json.RawMessage{body}
	if bytes.HasPrefix(body, []byte("[")) {
		if commas >= maxEntries {
			return nil, refuse(http.StatusRequestEntityTooLarge, "the array has more than %d entries", maxEntries)
		}
		entries = nil
		if json.Unmarshal(body, &entries) != nil {
			return nil, refuse(http.StatusBadRequest, "the body is not valid JSON")
		}
	}
	values := make([]T, len(entries))
	for i, entry := range entries {
		err := decode(entry, &values[i])
		if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
			return nil, refuse(http.StatusBadRequest, "the body is not valid JSON: %v", err)
		}
		if err != nil {
			return nil, refuse(http.StatusUnprocessableEntity, "entry %d: %v", i+1, err)
		}
	}
	return values, nil
}

type runsAnswer struct {
	RunIDs []string `json:"run_ids"`
	Stored int      `json:"stored"`
}

func (s *Server) postRuns(ctx context.Context, r *request) (int, error) {
	now := crawl.Now()
	runs, err := decodeEach(r.body, func(entry []byte, run *crawl.Run) (err error) {
		*run, err = crawl.ParsePosted(entry)
		if err != nil {
			return err
		}
		return run.Prepare(now)
	})
	r.body = nil // it may be megabytes, and the wait for the database long
	answer := runsAnswer{RunIDs: make([]string, len(runs))}
	for i := 0; i < len(runs) && err == nil; i++ {
		logs.NoteCrash(&runs[i])
		answer.RunIDs[i], err = runs[i].ID, s.allowSource(ctx, r, runs[i].Source)
	}
	if err == nil {
		answer.Stored, err = s.save(ctx, runs...)
	}
	return reply(r, http.StatusOK, answer, err)
}

func reply(r *request, status int, answer any, err error) (int, error) {
	if err == nil {
		httpserve.JSON(r.w, status, answer)
	}
	return status, err
}

type beatsAnswer struct {
	Stored int `json:"stored"`
	// Stop says, by run id, why a run is asked to stop.
	Stop map[string]string `json:"stop,omitempty"`
}

func (s *Server) postHeartbeats(ctx context.Context, r *request) (int, error) {
	now := crawl.Now()
	beats, err := decodeEach(r.body, func(entry []byte, beat *crawl.Heartbeat) error {
		if err := json.Unmarshal(entry, beat); err != nil {
			return err
		}
		return beat.Prepare(now)
	})
	for i := 0; i < len(beats) && err == nil; i++ {
		err = s.allowSource(ctx, r, beats[i].Source)
	}
	if err == nil {
		err = s.beat(ctx, beats...)
	}
	answer := beatsAnswer{Stored: len(beats)}
	if err == nil {
		err = s.use(ctx, func(ctx context.Context, db *store.Store) (err error) {
			answer.Stop, err = db.StopRequests(ctx, beats...)
			return err
		})
	}
	return reply(r, http.StatusOK, answer, err)
}

// source is the one in the request's path, if its token is for that.
func (r *request) source() (string, error) {
	source := r.PathValue("source")
	if err := crawl.CheckName("source", source); err != nil {
		return "", refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	if err := r.grant.checkSource(source); err != nil {
		return "", err
	}
	return source, nil
}

// profiling tells a wrapper that has no config of its own what to count.
func (s *Server) profiling(_ context.Context, r *request) (int, error) {
	source, err := r.source()
	return reply(r, http.StatusOK, s.config.Source(source).Rules.Profiling, err)
}

func (s *Server) trigger(ctx context.Context, r *request) (int, error) {
	source, err := r.source()
	if err != nil {
		return 0, err
	}
	err = s.use(ctx, func(ctx context.Context, db *store.Store) error { return db.Trigger(ctx, source) })
	if errors.Is(err, store.ErrNoScheduler) {
		err = refuse(http.StatusConflict, "%v", err)
	}
	return reply(r, http.StatusAccepted, map[string]string{"triggered": source}, err)
}
