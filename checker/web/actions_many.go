package web

import (
	"context"
	"net/url"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
)

// actionsOnMany are those of a request that names a pattern or an incident. Each does just what its plan has found.
var actionsOnMany = map[string]operation{
	"ack": {
		Heading: "Acknowledge all of these?", Button: "Acknowledge",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (_ *action.Plan, err error) {
			q.group, err = action.LookAtMany(ctx, f, q.Many)
			if err != nil {
				return nil, err
			}
			plan, err := q.group.PlanAck(q.get("shown"))
			q.Fields.Set("shown", ifItFits(q.group.Shown()))
			return plan, err
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			return q.group.Acknowledge(ctx, f, q.get("by"), q.get("note"))
		},
	},
	"accept": {
		Heading: "Accept all of these as normal?", Button: "Accept",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			group, err := action.LookAtMany(ctx, f, q.Many)
			if err != nil {
				return nil, err
			}
			q.accept, err = group.PlanAccept(ctx, f, q.Acceptance, q.get("shown"))
			if err != nil {
				return nil, err
			}
			q.Fields.Set("shown", ifItFits(q.accept.Shown))
			return &q.accept.Plan, nil
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			outcome, err := q.accept.Accept(ctx, f, q.sure)
			q.partly = outcome.Refused > 0
			return outcome.Text, err
		},
	},
}

// ifItFits is empty for more than a form can carry. The plan then asks, and its basis stands for what was shown.
func ifItFits(shown string) string {
	const room = 48 << 10
	if len(url.QueryEscape(shown)) > room {
		return ""
	}
	return shown
}

// buttons acknowledge and accept many sources.
type buttons struct {
	action.Many
	Firing    int
	Shown     string
	CanAccept bool
}

func buttonsOf(g *action.Group) *buttons {
	return &buttons{Many: g.Many, Firing: len(g.Firing()), Shown: ifItFits(g.Shown()), CanAccept: g.CanAccept()}
}

// pageOf is the page that shows many sources.
func pageOf(many action.Many) string {
	if many.Incident != "" {
		return "/alerts?incident=" + url.QueryEscape(many.Incident)
	}
	return "/?q=" + url.QueryEscape(many.Pattern)
}
