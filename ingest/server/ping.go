package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"crawlwatch/ingest/logs"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	// pingBodyLimit is how much of a log clients are asked to send.
	pingBodyLimit = "100000"
	pingForm      = "the address is /ping/TOKEN/SOURCE, then /start, /fail, /log or the exit code. " +
		"On a server with no tokens, any word serves as TOKEN. " +
		"For runitor, pass -api-url http://HOST/ping -ping-key TOKEN -slug SOURCE"
)

var uuid = text.Pattern(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// ping speaks the Healthchecks protocol.
func (s *Server) ping(ctx context.Context, r *request) (int, error) {
	action := strings.TrimSuffix(r.PathValue("action"), "/")
	if action == "" && s.lacksSource(r) {
		return 0, refuse(http.StatusNotFound, "this address names no source; %s", pingForm)
	}
	run, err := runOfPing(r, action)
	if err == nil {
		err = s.allowSource(ctx, r, run.Source)
	}
	if err == nil {
		err = s.storePing(ctx, run, action == "log")
	}
	refused, is := errors.AsType[*refusal](err)
	if is && refused.status == http.StatusConflict {
		err = s.storePing(ctx, run, action == "log") // another source has just used the same rid
	}
	if err != nil {
		return 0, err
	}
	r.w.Header().Set("Access-Control-Allow-Origin", "*") // a server with no tokens has refused web pages by now
	r.w.Header().Set("Ping-Body-Limit", pingBodyLimit)
	r.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(r.w, "OK") // a client that has gone will ping again
	return http.StatusOK, nil
}

// lacksSource recognises Healthchecks' /ping/UUID/start, whose action stands where our source does.
// Taken as it is, a start or a failure would be a good run of a source named after it.
func (s *Server) lacksSource(r *request) bool {
	name := r.PathValue("source")
	if s.config.Sources[name] != nil {
		return false
	}
	if _, err := strconv.ParseUint(name, 10, 8); err == nil {
		return !s.Protected() || uuid().MatchString(strings.ToLower(r.PathValue("token")))
	}
	return name == "start" || name == "fail" || name == "log"
}

func (s *Server) storePing(ctx context.Context, run crawl.Run, isLog bool) error {
	err := s.use(ctx, func(ctx context.Context, db *store.Store) (err error) {
		run.ID, err = identify(ctx, db, &run, isLog)
		return err
	})
	if err != nil {
		return err
	}
	if !isLog {
		_, err = s.save(ctx, run)
		return err
	}
	detail := text.Tail(strings.TrimSpace(keep.Run(run, s.config.Privacy(run.Source)).Output), crawl.MaxDetailBytes)
	beat := crawl.Heartbeat{Source: run.Source, RunID: run.ID, Phase: "log", Detail: detail}
	if err := beat.Prepare(crawl.Now()); err != nil {
		return err
	}
	return s.beat(ctx, beat)
}

// runOfPing returns a prepared run, which has no id yet.
func runOfPing(r *request, action string) (crawl.Run, error) {
	query := r.URL.Query()
	run := crawl.Run{Source: r.PathValue("source"), Status: crawl.OK}
	const maxExitCode = 255
	code, notCode := strconv.ParseUint(action, 10, 32)
	switch {
	case action == "":
	case action == "start" || action == "log":
		run.Status = crawl.Running
	case action == "fail":
		run.Status = crawl.Failed
	case notCode != nil:
		return run, refuse(http.StatusNotFound, "not found; %s", pingForm)
	case code > maxExitCode:
		return run, refuse(http.StatusBadRequest, "invalid url format")
	default:
		run.ExitCode = new(int(code))
		if code != 0 {
			run.Status, run.Reason = crawl.Failed, crawl.ReasonExit
		}
	}
	rid := strings.ToLower(query.Get("rid"))
	if rid != "" && !uuid().MatchString(rid) {
		return run, refuse(http.StatusBadRequest, "invalid uuid format")
	}

	log := logs.NewReader(logs.Options{TotalsOnly: true})
	if len(r.body) > 0 {
		stream := log.Stream()
		_, _ = stream.Write(r.body) // it never fails
		stream.Close()
	}
	summary := log.Summary()
	summary.ApplyTo(&run)
	summary.FailIfEndedBadly(&run)
	given, err := figuresOfQuery(query)
	if err != nil {
		return run, err
	}
	run.Apply(crawl.Reading{Origin: "ping URL", Figures: given})
	run.BoundNulls()
	if run.Status == crawl.OK && summary.Skipped && !logs.ShowsWork(run.Figures) {
		run.Status = crawl.Skipped
	}
	if err := run.Prepare(crawl.Now()); err != nil {
		return run, refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	run.ID, run.PingID = "", rid
	run.PingDigest = digest(run.Status, run.ExitCode, run.Figures, run.Output)
	return run, nil
}

func figuresOfQuery(query url.Values) (given crawl.Figures, err error) {
	for key, values := range query {
		field, isNull := strings.CutPrefix(key, "null.")
		status, isStatus := strings.CutPrefix(key, crawl.StatusPrefix)
		place := given.Count(key)
		if place == nil && !isNull && !isStatus || values[0] == "" { // an unset shell variable leaves the figure unknown
			continue
		}
		count, err := text.ParseCount(values[0])
		switch {
		case err != nil:
		case place != nil:
			*place = &count
		case isStatus:
			err = given.SetStatus(status, count)
		case given.Nulls == nil:
			given.Nulls = map[string]int64{field: count}
		default:
			given.Nulls[field] = count
		}
		if err != nil {
			return given, refuse(http.StatusUnprocessableEntity, "%s: %v", text.Excerpt(key), err)
		}
	}
	given.Imply429()
	return given, nil
}
