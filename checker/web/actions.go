package web

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/text"
)

// request is what a form asks for. No action changes a rule: those live in the TOML file alone.
type request struct {
	action.Acceptance
	// Many is set in place of a source.
	Many   action.Many
	Action string
	// Fields name what the action is to fall on, and hold what the viewer has typed.
	Fields url.Values
	// sure says that the question's box was ticked.
	sure bool

	// A plan for many sources leaves here what it has found, and their action whether any was left out.
	group  *action.Group
	accept *action.BulkAccept
	partly bool
}

var requestFields = []string{
	"source", "pattern", "incident", "run", "rule", "field", "shown", "silence", "to", "for", "reason", "by", "note",
}

func requestOf(r *http.Request) *request {
	q := &request{Action: parameter(r, "action"), Fields: url.Values{}, sure: r.PostFormValue("sure") != ""}
	for _, name := range requestFields {
		if value := parameter(r, name); value != "" {
			q.Fields.Set(name, value)
		}
	}
	q.Acceptance = action.Acceptance{Source: q.get("source"), RunID: q.get("run"), Rule: q.get("rule"), Field: q.get("field")}
	q.Many = action.Many{Pattern: q.get("pattern"), Incident: q.get("incident")}
	return q
}

// OnMany reports whether it names a pattern or an incident.
func (q *request) OnMany() bool { return q.Many != action.Many{} }

func operationOf(q *request) (operation, error) {
	table := actions
	if q.OnMany() {
		table = actionsOnMany
	}
	op, known := table[q.Action]
	if !known {
		return op, errNoSuchAction
	}
	return op, nil
}

// Origin is the page that has the button.
func (q *request) Origin() string {
	if q.OnMany() {
		return pageOf(q.Many)
	}
	return sourceLink(q.Source)
}

func (q *request) get(name string) string { return q.Fields.Get(name) }

func (q *request) newName() string { return strings.TrimSpace(q.get("to")) }

func (q *request) confirmLink() string {
	fields := maps.Clone(q.Fields)
	if q.OnMany() { // it may be too long for an address, and the question shows all anew
		fields.Del("shown")
	}
	return "/confirm?action=" + url.QueryEscape(q.Action) + "&" + fields.Encode()
}

// outcomeLink is the page that shows what the action has done.
func (q *request) outcomeLink() string {
	switch q.Action {
	case "rename":
		return sourceLink(q.newName())
	case "forget":
		return "/"
	}
	return q.Origin()
}

// operation is what a button does. Its plan may fill in what the request has left open, for the question's form to name.
type operation struct {
	Heading, Button string
	plan            func(context.Context, *report.Fleet, *request) (*action.Plan, error)
	do              func(context.Context, *report.Fleet, *request, *action.Plan) (outcome string, err error)
}

var errNoSuchAction = &action.RefusalError{Reason: "there is no such action"}

var actions = map[string]operation{
	"ack": {
		Heading: "Acknowledge this?", Button: "Acknowledge",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			plan, shown, err := action.PlanAck(ctx, f, q.Source, q.get("shown"))
			q.Fields.Set("shown", shown)
			return plan, err
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			return action.AcknowledgeShown(ctx, f, q.Source, q.get("shown"), q.get("by"), q.get("note"))
		},
	},
	"accept": {
		Heading: "Accept this as normal?", Button: "Accept",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			plan, err := action.PlanAccept(ctx, f, q.Acceptance)
			if err != nil {
				return nil, err
			}
			q.RunID = plan.RunID
			q.Fields.Set("run", plan.RunID)
			return &plan.Plan, nil
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, agreed *action.Plan) (string, error) {
			return headline(action.AcceptIf(ctx, f, q.Acceptance, func(now *action.AcceptPlan) bool { return now.Basis == agreed.Basis }))
		},
	},
	"undo": {
		Heading: "Take this accept back?", Button: "Undo",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			return action.PlanUndo(ctx, f, q.Acceptance)
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			return headline(action.UndoAccept(ctx, f, q.Acceptance))
		},
	},
	"silence": {
		Heading: "Hold back these alerts?", Button: "Silence",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			length, err := text.ParseDuration(q.get("for"))
			if err != nil {
				return nil, &action.RefusalError{Reason: err.Error()}
			}
			return action.PlanSilence(ctx, f, q.Source, length)
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			length, _ := text.ParseDuration(q.get("for")) // the plan has checked it
			return action.Silence(ctx, f, q.Source, length, q.get("reason"))
		},
	},
	"unsilence": {
		Heading: "End this silence?", Button: "End the silence",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			return action.PlanEndSilence(ctx, f, q.Source, q.get("silence"))
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			return action.EndSilence(ctx, f, q.Source, q.get("silence"))
		},
	},
	"stop": {
		Heading: "Stop this run?", Button: "Stop the run",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			return action.PlanStop(ctx, f, q.Source, q.RunID)
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			return action.Stop(ctx, f, q.Source, q.RunID)
		},
	},
	"trigger": {
		Heading: "Run this job now?", Button: "Run now",
		plan: func(_ context.Context, _ *report.Fleet, q *request) (*action.Plan, error) {
			return &action.Plan{Effect: "A scheduler will be asked to run " + q.Source + " once."}, nil
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, _ *action.Plan) (string, error) {
			return action.Trigger(ctx, f, q.Source)
		},
	},
	"rename": {
		Heading: "Rename this source?", Button: "Rename",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			return action.PlanRename(ctx, f, q.Source, q.newName())
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, agreed *action.Plan) (string, error) {
			return action.Rename(ctx, f, q.Source, q.newName(), agreed.Basis != "")
		},
	},
	"forget": {
		Heading: "Forget this source?", Button: "Forget it",
		plan: func(ctx context.Context, f *report.Fleet, q *request) (*action.Plan, error) {
			return action.PlanForget(ctx, f, q.Source)
		},
		do: func(ctx context.Context, f *report.Fleet, q *request, agreed *action.Plan) (string, error) {
			return action.Forget(ctx, f, q.Source, agreed)
		},
	},
}

// headline is the first line of an outcome whose rest the page shows.
func headline(outcome string, err error) (string, error) {
	first, _, _ := strings.Cut(outcome, "\n")
	return first, err
}
