package web

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"crawlwatch/checker/action"
	"crawlwatch/checker/metrics"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

type handler func(*report.Fleet, http.ResponseWriter, *http.Request) error

// answer runs a handler on the fleet, and turns its error into a status.
func (s *service) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f, err := s.fleet(r.Context())
		if err == nil {
			err = handle(f, w, r)
		}
		var refusal *action.RefusalError
		switch {
		case errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrUnreadable):
			refuse(w, r, http.StatusNotFound, err.Error())
		case errors.As(err, &refusal):
			refuse(w, r, http.StatusBadRequest, refusal.Reason)
		case err != nil:
			s.runner.Log.Warn("a request failed", "error", err)
			refuse(w, r, http.StatusServiceUnavailable, "The database is unavailable, so nothing is known about the sources.")
		}
	}
}

func refuse(w http.ResponseWriter, r *http.Request, status int, reason string) {
	if dashboard.ForMachines(r) {
		httpserve.Refuse(w, status, reason)
	} else {
		dashboard.Refuse(w, r, status, reason)
	}
}

func (s *service) apiRoutes() map[string]http.HandlerFunc {
	get := func(read func(*report.Fleet, *http.Request) (any, error)) http.HandlerFunc {
		return s.answer(func(f *report.Fleet, w http.ResponseWriter, r *http.Request) error {
			value, err := read(f, r)
			if err == nil {
				httpserve.JSON(w, http.StatusOK, value)
			}
			return err
		})
	}
	limit := func(r *http.Request) int {
		asked, _ := strconv.Atoi(r.FormValue("limit"))
		const usual, most = 100, 1000
		return min(cmp.Or(max(asked, 0), usual), most)
	}
	return map[string]http.HandlerFunc{
		"GET /api/v1/sources": get(func(f *report.Fleet, r *http.Request) (any, error) { return f.Look(r.Context(), true) }),
		"GET /api/v1/sources/{source}": get(func(f *report.Fleet, r *http.Request) (any, error) {
			status, err := f.Look(r.Context(), true, r.PathValue("source"))
			if err != nil {
				return nil, err
			}
			return status.Sources[0], nil
		}),
		"GET /api/v1/runs": get(func(f *report.Fleet, r *http.Request) (any, error) {
			withProfiles, _ := strconv.ParseBool(r.FormValue("profile"))
			return f.Runs(r.Context(), text.Clean(r.FormValue("source")), limit(r), withProfiles)
		}),
		"GET /api/v1/runs/{id}": get(func(f *report.Fleet, r *http.Request) (any, error) {
			return f.Run(r.Context(), text.Clean(r.PathValue("id")))
		}),
		"GET /api/v1/alerts": get(func(f *report.Fleet, r *http.Request) (any, error) {
			found, err := f.DB.Alerts(r.Context(), text.Clean(r.FormValue("source")), limit(r))
			return append([]*store.Alert{}, found...), err
		}),
		"GET /metrics": s.answer(func(f *report.Fleet, w http.ResponseWriter, r *http.Request) error {
			status, err := f.Look(r.Context(), false)
			if err != nil {
				return err
			}
			registry, err := metrics.Of(r.Context(), f, status)
			if err == nil {
				promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
			}
			return err
		}),
	}
}
