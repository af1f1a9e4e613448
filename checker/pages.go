package checker

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"crawlwatch/alerts"
	"crawlwatch/checker/internal/dashboard"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// pageSize keeps a page's weight the same however large the fleet.
const pageSize = 100

// vitals is the top of every page.
type vitals struct {
	*Report
	Channels     string
	ChannelState rules.Condition
}

// view gathers one page's data. Its report says how the checker stands.
type view func(*Checker, *http.Request) (title string, data any, report *Report, err error)

func (s *service) pageRoutes() map[string]http.HandlerFunc {
	page := func(name string, gather view) http.HandlerFunc {
		return s.answer(dashboard.Refuse, func(c *Checker, w http.ResponseWriter, r *http.Request) error {
			title, data, report, err := gather(c, r)
			if err != nil {
				return err
			}
			healthy := !report.Overdue() && report.Pass.Error == ""
			return dashboard.Render(w, r, http.StatusOK, name, dashboard.Page{Title: title, Healthy: healthy, Checker: c.vitals(report), Data: data})
		})
	}
	return map[string]http.HandlerFunc{
		"GET /{$}": page("fleet", fleetView), "GET /source": page("source", sourceView), "GET /run": page("run", runView),
		"GET /alerts": page("alerts", alertsView), "POST /action": s.answer(dashboard.Refuse, act),
	}
}

func (c *Checker) vitals(report *Report) vitals {
	var names []string
	for _, channel := range alerts.Channels(c.Setup.Config) {
		if slices.ContainsFunc(report.Faults, func(f rules.Finding) bool { return f.Rule == alerts.RuleChannel && f.Field == channel.Name }) {
			return vitals{report, "Channel " + channel.Name + " is failing", rules.Firing}
		} else if channel.Type != "stdout" {
			names = append(names, channel.Name)
		}
	}
	if len(names) == 0 {
		return vitals{report, "No channel: alerts are only printed", rules.Pending}
	}
	return vitals{report, "No failed delivery to " + text.Clip(strings.Join(names, ", "), 80), rules.OK}
}

func parameter(r *http.Request, name string) string { return text.Clean(r.FormValue(name)) }

type fleetPage struct {
	Query, State, Database string
	States                 []string
	Counts                 map[string]int
	Total, Previous, Next  int
	Rows                   []*SourceReport
}

func fleetView(c *Checker, r *http.Request) (string, any, *Report, error) {
	report, err := c.Look(r.Context(), false)
	if err != nil {
		return "", nil, nil, err
	}
	p := fleetPage{
		Query: parameter(r, "q"), State: parameter(r, "state"), Database: c.DB.Name(), Total: len(report.Sources), Counts: map[string]int{},
		States: []string{string(rules.Firing), string(rules.Pending), string(rules.Unknown), string(rules.OK)},
	}
	for i := range report.Sources {
		source := &report.Sources[i]
		state := string(source.Condition())
		if p.Counts[state]++; (p.State == "" || p.State == state) && c.matches(source, p.Query) {
			p.Rows = append(p.Rows, source)
		}
	}
	number, _ := strconv.Atoi(r.FormValue("page"))
	number = min(max(number, 1), max(len(p.Rows)-1, 0)/pageSize+1)
	if p.Rows, p.Previous = p.Rows[(number-1)*pageSize:], number-1; len(p.Rows) > pageSize {
		p.Rows, p.Next = p.Rows[:pageSize], number+1
	}
	return "Fleet", p, report, nil
}

func (c *Checker) matches(source *SourceReport, query string) bool {
	if query = strings.TrimSpace(query); query == "" {
		return true
	}
	text := source.Name + "\n" + c.Setup.Config.Source(source.Name).Owner
	if source.Unchecked != nil {
		text += "\n" + source.Unchecked.Reason
	}
	for _, problem := range source.Problems() {
		text += "\n" + problem.Rule + "\n" + problem.Title
	}
	return strings.Contains(strings.ToLower(text), strings.ToLower(query))
}

type alertRow struct {
	*store.Alert
	Deliveries []store.Delivery
}

func (c *Checker) alertRows(ctx context.Context, source string, limit int) (rows []alertRow, err error) {
	found, err := c.DB.Alerts(ctx, source, limit)
	for i := 0; i < len(found) && err == nil; i++ {
		row := alertRow{Alert: found[i]}
		row.Deliveries, err = c.DB.DeliveriesOf(ctx, row.Alert)
		rows = append(rows, row)
	}
	return rows, err
}

func alertsView(c *Checker, r *http.Request) (string, any, *Report, error) {
	var p struct {
		Open, Past []alertRow
		More       bool
	}
	rows, err := c.alertRows(r.Context(), "", pageSize)
	for _, row := range rows {
		if row.Open() {
			p.Open = append(p.Open, row)
		} else {
			p.Past = append(p.Past, row)
		}
	}
	p.More = len(p.Open) == pageSize
	report, lookErr := c.lookAtSelf(r.Context())
	return "Alerts", p, report, errors.Join(err, lookErr)
}

// lookAtSelf reports on no source, only on the checker.
func (c *Checker) lookAtSelf(ctx context.Context) (*Report, error) {
	return (&survey{Checker: c, now: c.now(), only: []string{""}}).run(ctx)
}

// act does what a button asks. It changes no rule: those live in the TOML file alone.
func act(c *Checker, w http.ResponseWriter, r *http.Request) error {
	ctx, name := r.Context(), text.Clean(r.PostFormValue("source"))
	if _, err := c.Look(ctx, false, name); err != nil {
		return err
	}
	var outcome string
	var err error
	switch r.PostFormValue("action") {
	case "ack":
		outcome, err = c.Acknowledge(ctx, name)
	case "accept":
		outcome, err = c.Accept(ctx, name)
	case "trigger":
		outcome, err = "Asked the scheduler to run "+name+".", c.DB.Trigger(ctx, name)
	case "unsilence":
		var removed int64
		if removed, err = c.DB.RemoveSilences(ctx, name); err == nil && removed == 0 {
			err = errors.New("it is silenced by a pattern or by the config; see crawl-checker silence --list")
		}
		outcome = "The silence has ended."
	case "silence":
		var length time.Duration
		if length, err = text.ParseDuration(r.PostFormValue("for")); err == nil {
			outcome, err = c.Silence(ctx, name, length, r.PostFormValue("reason"))
		}
	default:
		dashboard.Refuse(w, http.StatusBadRequest, "There is no such action.")
		return nil
	}
	if err != nil {
		outcome = "Not done: " + secret.Scrub(err.Error()) + "."
	}
	dashboard.Redirect(w, r, "/source?name="+url.QueryEscape(name), outcome)
	return nil
}
