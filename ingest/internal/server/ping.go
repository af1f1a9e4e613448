package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"crawlwatch/ingest/internal/logs"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
)

const (
	// pingBodyLimit is how much of a log clients are asked to send.
	pingBodyLimit = "100000"
	// retryWindow covers runitor's 21 seconds of retries. Within it, an identical ping with no rid is a retry.
	retryWindow = 30 * time.Second
)

var uuid = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`) })

// ping speaks the Healthchecks protocol.
func (s *Server) ping(ctx context.Context, r *request) (int, error) {
	action := strings.TrimSuffix(r.PathValue("action"), "/")
	run, err := runOfPing(r, action)
	if err == nil {
		err = s.allowSource(ctx, r, run.Source)
	}
	if err == nil && run.ID == "" {
		err = s.db.Use(ctx, func(db *store.Store) error {
			latest, err := db.Runs(ctx, run.Source, 1)
			run.ID = identify(&run, latest, action == "log")
			return err
		})
	}
	if err != nil {
		return 0, err
	}
	if action == "log" {
		beat := crawl.Heartbeat{Source: run.Source, RunID: run.ID, Phase: "log", Detail: crawl.Tail(strings.TrimSpace(run.Output), crawl.MaxDetailBytes)}
		if err = beat.Prepare(crawl.Now()); err == nil {
			err = s.db.Use(ctx, func(db *store.Store) error { return db.Beat(ctx, beat) })
		}
	} else {
		_, err = s.save(ctx, run)
	}
	if err == nil {
		r.w.Header().Set("Ping-Body-Limit", pingBodyLimit)
		r.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(r.w, "OK") // a client that has gone will ping again
	}
	return http.StatusOK, err
}

// runOfPing returns a prepared run, with an id only if the client gave one.
func runOfPing(r *request, action string) (crawl.Run, error) {
	query := r.URL.Query()
	run := crawl.Run{Source: r.PathValue("source"), Status: crawl.OK}
	switch code, notCode := strconv.ParseUint(action, 10, 32); {
	case action == "":
	case action == "start" || action == "log":
		run.Status = crawl.Running
	case action == "fail":
		run.Status = crawl.Failed
	case notCode != nil:
		return run, refuse(http.StatusNotFound, "not found")
	case code > 255:
		return run, refuse(http.StatusBadRequest, "invalid url format")
	default:
		if run.ExitCode = new(int(code)); code != 0 {
			run.Status, run.Reason = crawl.Failed, crawl.ReasonExit
		}
	}
	rid := strings.ToLower(query.Get("rid"))
	if rid != "" && !uuid().MatchString(rid) {
		return run, refuse(http.StatusBadRequest, "invalid uuid format")
	}

	log := logs.NewReader(logs.Options{TotalsOnly: true})
	if stream := log.Stream(); len(r.body) > 0 {
		_, _ = stream.Write(r.body) // it never fails
		stream.Close()
	}
	summary := log.Summary()
	summary.ApplyTo(&run)
	if run.Status == crawl.OK && summary.Skipped {
		run.Status = crawl.Skipped
	} else if run.Status == crawl.OK && summary.Interrupted {
		run.Status, run.Reason = crawl.Failed, crawl.ReasonInterrupted
	}
	given := crawl.Reading{Origin: "ping URL"}
	for key, values := range query {
		field, isNull := strings.CutPrefix(key, "null.")
		place := given.Count(key)
		if place == nil && !isNull || values[0] == "" { // an unset shell variable leaves the figure unknown
			continue
		}
		count, err := crawl.ParseCount(values[0])
		switch {
		case err != nil:
			return run, refuse(http.StatusUnprocessableEntity, "%s: %v", crawl.Clip(key, 60), err)
		case place != nil:
			*place = &count
		case given.Nulls == nil:
			given.Nulls = map[string]int64{field: count}
		default:
			given.Nulls[field] = count
		}
	}
	run.Apply(given)
	run.BoundNulls()
	secret.ScrubRun(&run)
	if err := run.Prepare(crawl.Now()); err != nil {
		return run, refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	run.ID, run.PingDigest = rid, digest(run.Status, run.ExitCode, run.Figures, run.Output)
	return run, nil
}

func digest(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // plain data into a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil)[:10])
}

// identify finds the run that a ping with no rid belongs to. A new run's id follows from
// the run before it, so two servers that race over one retried ping still make one run.
func identify(ping *crawl.Run, latest []crawl.Run, isLog bool) string {
	var previous crawl.Run
	if len(latest) > 0 {
		previous = latest[0]
	}
	open := previous.Status == crawl.Running && previous.PingDigest != ""
	retried := previous.PingDigest == ping.PingDigest && ping.At().Sub(previous.At()).Abs() < retryWindow
	switch {
	case isLog:
		return cmp.Or(previous.ID, "before the first run")
	case retried, open && ping.Status != crawl.Running:
		return previous.ID
	}
	return digest(ping.Source, previous.ID, ping.PingDigest)
}
