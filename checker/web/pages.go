package web

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/alerts/channel"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// content is what a page shows under the state of the checker, which its report gives.
type content struct {
	title  string
	data   any
	status *report.Report
	// still keeps the page from refreshing.
	still bool
}

// view gathers one page's content.
type view func(*report.Fleet, *http.Request) (content, error)

func (s *service) pageRoutes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /{$}":     s.page("fleet", fleetView),
		"GET /source":  s.page("source", sourceView),
		"GET /field":   s.page("field", fieldView),
		"GET /runs":    s.page("runs", runsView),
		"GET /run":     s.page("run", runView),
		"GET /alerts":  s.page("alerts", alertsView),
		"GET /report":  s.page("report", reportView),
		"GET /confirm": s.page("confirm", confirmView),
		"POST /action": s.answer(new(actor).act),
	}
}

func (s *service) page(name string, gather view) http.HandlerFunc {
	return s.answer(func(f *report.Fleet, w http.ResponseWriter, r *http.Request) error {
		c, err := gather(f, r)
		if err != nil {
			return err
		}
		return dashboard.Render(w, r, http.StatusOK, name, dashboard.Page{
			Title: c.title, Data: c.data, Still: c.still, Checker: s.vitals(f, c.status),
			Healthy: !c.status.Overdue() && c.status.Pass.Error == "",
		})
	})
}

// withErrorPages answers with a page where a person has asked for what the routes lack.
func withErrorPages(routes *http.ServeMux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, pattern := routes.Handler(r)
		switch {
		case pattern != "" || dashboard.ForMachines(r):
			routes.ServeHTTP(w, r)
		case r.URL.Path == "/action":
			w.Header().Set("Allow", http.MethodPost)
			dashboard.Refuse(w, r, http.StatusMethodNotAllowed, "Nothing was done: an action takes a button on a source's page.")
		default:
			dashboard.Refuse(w, r, http.StatusNotFound, "There is no such page.")
		}
	}
}

// vitals is the top of every page.
type vitals struct {
	*report.Report
	// Starting says that there has been nothing to check so far, or no time to.
	Starting     bool
	Channels     string
	ChannelState finding.Condition
}

func (s *service) vitals(f *report.Fleet, status *report.Report) vitals {
	v := vitals{Report: status, Starting: s.empty.Load() || status.Pass == nil}
	v.Channels, v.ChannelState = describeChannels(f, status)
	return v
}

func describeChannels(f *report.Fleet, status *report.Report) (string, finding.Condition) {
	const namesBytes = 80
	var names []string
	for _, configured := range f.Channels() {
		isItsFault := func(fault finding.Finding) bool {
			return fault.Rule == channel.FaultRule && fault.Field == configured.Name
		}
		if slices.ContainsFunc(status.Faults, isItsFault) {
			return "Channel " + configured.Name + " is failing", finding.Firing
		}
		if configured.Type != "stdout" {
			names = append(names, configured.Name)
		}
	}
	if len(names) == 0 {
		return "No channel: alerts are only printed", finding.Pending
	}
	return "No failed delivery to " + text.Clip(strings.Join(names, ", "), namesBytes), finding.OK
}

func parameter(r *http.Request, name string) string { return text.Clean(r.FormValue(name)) }

// lookAtSource reports on the source that a parameter names, with all its findings.
func lookAtSource(f *report.Fleet, r *http.Request, key string) (*report.Report, *report.SourceReport, error) {
	status, err := f.Look(r.Context(), true, parameter(r, key))
	if err != nil {
		return nil, nil, err
	}
	return status, &status.Sources[0], nil
}

// linkWith is the address of the same page with one parameter changed.
func linkWith(r *http.Request, key, value string) string {
	query := r.URL.Query()
	query.Set(key, value)
	return r.URL.Path + "?" + query.Encode()
}

func sourceLink(name string) string { return "/source?name=" + url.QueryEscape(name) }

// pager holds the links to the neighbours of a list's page, where there are any.
type pager struct{ Previous, Next string }

// pageNumber counts from 1.
func pageNumber(r *http.Request, key string) int {
	const last = 1_000_000
	number, _ := strconv.Atoi(r.FormValue(key))
	return min(max(number, 1), last)
}

func newPager(r *http.Request, key string, number int, more bool) (p pager) {
	if number > 1 {
		p.Previous = linkWith(r, key, strconv.Itoa(number-1))
	}
	if more {
		p.Next = linkWith(r, key, strconv.Itoa(number+1))
	}
	return p
}

// paginate returns the page that a parameter asks for, or the last one.
func paginate[T any](r *http.Request, key string, all []T, size int) ([]T, pager) {
	pages := max(len(all)-1, 0)/size + 1
	number := min(pageNumber(r, key), pages)
	rest := all[(number-1)*size:]
	return rest[:min(len(rest), size)], newPager(r, key, number, number < pages)
}

// window is a choice of how many runs the charts show.
type window struct {
	Runs   int
	Link   string
	Chosen bool
}

// The lengths of a chart, in runs.
const (
	shortWindow = 30
	usualWindow = 90
	longWindow  = 365
)

// chooseWindow starts a source with many findings on the short one, since each run shown is judged again.
func chooseWindow(r *http.Request, source *report.SourceReport, choices ...int) (runs int, windows []window) {
	const manyFindings = 80
	runs, _ = strconv.Atoi(r.FormValue("runs"))
	if !slices.Contains(choices, runs) {
		runs = usualWindow
		if len(source.Findings) > manyFindings {
			runs = shortWindow
		}
	}
	for _, choice := range choices {
		windows = append(windows, window{Runs: choice, Link: linkWith(r, "runs", strconv.Itoa(choice)), Chosen: choice == runs})
	}
	return runs, windows
}
