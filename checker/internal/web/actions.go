package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"crawlwatch/checker/internal/fleet"
	"crawlwatch/checker/internal/web/dashboard"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// request is what a button asks for. No action changes a rule: those live in the TOML file alone.
type request struct {
	Action string
	fleet.Acceptance
}

func requestOf(r *http.Request) request {
	return request{Action: parameter(r, "action"), Acceptance: fleet.Acceptance{
		Source: parameter(r, "source"), RunID: parameter(r, "run"), Rule: parameter(r, "rule"), Field: parameter(r, "field"),
	}}
}

func (q request) confirmLink() string {
	query := url.Values{"action": {q.Action}, "source": {q.Source}, "run": {q.RunID}, "rule": {q.Rule}, "field": {q.Field}}
	return "/confirm?" + query.Encode()
}

// question is what an action will do, for those that are asked about first.
type question struct {
	request
	Heading, Effect, Button string
	// Warning, if there is one, has to be ticked.
	Warning string
}

// questionOf is nil for an action that needs no asking.
func questionOf(ctx context.Context, f *fleet.Fleet, q request) (*question, error) {
	switch q.Action {
	case "accept":
		plan, err := f.PlanAccept(ctx, q.Acceptance)
		if err != nil {
			return nil, err
		}
		asked := &question{request: q, Heading: "Accept this as normal?", Effect: plan.Effect, Button: "Accept"}
		asked.RunID = plan.RunID
		if plan.Collapse {
			asked.Warning = "This is a collapse. I have checked that the site really has so little."
		}
		return asked, nil
	case "stop":
		if q.RunID == "" {
			return nil, &fleet.RefusalError{Reason: "no run was named"}
		}
		effect := "The wrapper of run " + q.RunID + " will send its scraper TERM, and record the run as stopped."
		return &question{request: q, Heading: "Stop this run?", Effect: effect, Button: "Stop the run"}, nil
	case "forget":
		effect, err := f.PlanForget(ctx, q.Source)
		return &question{
			request: q, Heading: "Forget this source?", Effect: effect, Button: "Forget it",
			Warning: "I know that this cannot be undone.",
		}, err
	}
	return nil, nil
}

func confirmView(f *fleet.Fleet, r *http.Request) (content, error) {
	report, _, err := lookAtSource(f, r, "source")
	if err != nil {
		return content{}, err
	}
	asked, err := questionOf(r.Context(), f, requestOf(r))
	if err != nil {
		return content{}, err
	}
	if asked == nil {
		return content{}, errNoSuchAction
	}
	return content{title: asked.Heading, data: asked, report: report, still: true}, nil
}

var errNoSuchAction = &fleet.RefusalError{Reason: "there is no such action"}

// act does what a button asks, and leads to the page that shows the outcome.
func act(f *fleet.Fleet, w http.ResponseWriter, r *http.Request) error {
	ctx, q := r.Context(), requestOf(r)
	if _, err := f.Look(ctx, false, q.Source); err != nil {
		return err
	}
	asked, err := questionOf(ctx, f, q)
	// The viewer must have seen the run that is acted on, and any warning.
	if err == nil && asked != nil && (asked.RunID != q.RunID || asked.Warning != "" && r.PostFormValue("sure") == "") {
		http.Redirect(w, r, q.confirmLink(), http.StatusSeeOther)
		return nil
	}
	outcome, next := "", sourceLink(q.Source)
	if err == nil {
		outcome, err = do(f, r, q)
	}

	var refusal *fleet.RefusalError
	switch {
	case errors.Is(err, errNoSuchAction):
		return err
	case errors.As(err, &refusal):
		outcome = "Not done: " + strings.TrimSuffix(secret.Scrub(refusal.Reason), ".") + "."
	case err != nil:
		return err
	case q.Action == "accept", q.Action == "undo":
		outcome, _, _ = strings.Cut(outcome, "\n") // the page shows the rest
	case q.Action == "rename":
		next = sourceLink(newName(r))
	case q.Action == "forget":
		next = "/"
	}
	dashboard.Redirect(w, r, next, dashboard.Flash{Text: outcome, Refused: refusal != nil})
	return nil
}

func newName(r *http.Request) string { return strings.TrimSpace(parameter(r, "to")) }

func do(f *fleet.Fleet, r *http.Request, q request) (outcome string, err error) {
	ctx := r.Context()
	switch q.Action {
	case "ack":
		return f.Acknowledge(ctx, q.Source, parameter(r, "by"), parameter(r, "note"))
	case "accept":
		return f.Accept(ctx, q.Acceptance)
	case "undo":
		return f.UndoAccept(ctx, q.Acceptance)
	case "stop":
		return f.Stop(ctx, q.Source, q.RunID)
	case "trigger":
		return f.Trigger(ctx, q.Source)
	case "rename":
		return f.Rename(ctx, q.Source, newName(r))
	case "forget":
		return f.Forget(ctx, q.Source)
	case "unsilence":
		return f.EndSilence(ctx, q.Source, cmp.Or(parameter(r, "silence"), q.Source))
	case "silence":
		length, err := text.ParseDuration(r.PostFormValue("for"))
		if err != nil {
			return "", &fleet.RefusalError{Reason: err.Error()}
		}
		return f.Silence(ctx, q.Source, length, r.PostFormValue("reason"))
	}
	return "", errNoSuchAction
}
