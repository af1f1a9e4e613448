package web

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/text"
)

const gatePath = "/api/v1/gate"

// gateRoutes stand outside the dashboard's guard, since a job's token opens them and no other.
// A POST also stores which runs are held back.
func (s *service) gateRoutes(dashboardToken string) map[string]http.HandlerFunc {
	handle := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store") // a cached answer would vouch for a later run
		answer, status, err := s.gate(r, dashboardToken)
		if err != nil {
			httpserve.Refuse(w, status, err.Error())
			return
		}
		httpserve.JSON(w, status, answer)
	}
	return map[string]http.HandlerFunc{"GET " + gatePath: handle, "POST " + gatePath: handle}
}

func (s *service) gate(r *http.Request, dashboardToken string) (answer report.GateAnswer, status int, err error) {
	query := r.URL.Query()
	name := query.Get("source")
	token, unset := tokenOf(r, dashboardToken, s.setup.Load().Config)
	if token == nil {
		if unset != nil {
			s.warnOfTokens.Do(func() { s.runner.Log.Warn("a token cannot be used to gate in this environment", "error", unset) })
		}
		return answer, http.StatusUnauthorized, errors.New("the token is missing or wrong")
	}
	if token.Allow != config.AllowReport {
		return answer, http.StatusForbidden, errors.New("this token may not gate")
	}
	if err := crawl.CheckName("source", name); err != nil {
		return answer, http.StatusBadRequest, err
	}
	// A pattern that matches as a name lies wholly within the token's. To gate only part of one would pass the rest unseen.
	if !token.Sources.Match(name) {
		return answer, http.StatusForbidden, fmt.Errorf("this token is only for %q, which does not cover %q", token.Sources, name)
	}
	var within time.Duration
	if query.Has("within") {
		within, err = text.ParseDuration(query.Get("within"))
		if err != nil || within <= 0 {
			return answer, http.StatusBadRequest, errors.New("within must be a duration longer than 0, such as 30m")
		}
	}

	f, err := s.fleet(r.Context())
	if err == nil {
		answer, err = f.GateAll(r.Context(), name, within)
	}
	if err == nil && r.Method == http.MethodPost {
		err = action.NoteGate(r.Context(), f, &answer)
	}
	if err != nil {
		s.runner.Log.Warn("a request failed", "error", err)
		return answer, http.StatusServiceUnavailable, errors.New("the database or the spool cannot be read; the server's log says why")
	}
	if len(token.Sources) > 0 {
		answer.NameNoOthers()
	}
	return answer, http.StatusOK, nil
}

// tokenOf is nil if the request's token is missing or wrong. Unset names those that could not be compared.
func tokenOf(r *http.Request, dashboardToken string, cfg *config.Config) (found *config.Token, unset error) {
	given := httpserve.Bearer(r)
	for _, token := range cfg.Tokens { // every one, so that the time says nothing; the last counts, as for a report
		wanted, err := token.Value.Secret()
		unset = errors.Join(unset, err)
		if err == nil && wanted != "" && httpserve.SameToken(given, wanted) {
			found = token
		}
	}
	if httpserve.SameToken(given, dashboardToken) {
		found = &config.Token{Allow: config.AllowReport}
	}
	return found, unset
}
