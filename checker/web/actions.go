package web

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"crawlwatch/checker/fleet"
	"crawlwatch/internal/text"
)

// request is what a form asks for. No action changes a rule: those live in the TOML file alone.
type request struct {
	fleet.Acceptance
	Action string
	// Fields name what the action is to fall on, and hold what the viewer has typed.
	Fields url.Values
}

var requestFields = []string{"source", "run", "rule", "field", "shown", "silence", "to", "for", "reason", "by", "note"}

func requestOf(r *http.Request) *request {
	q := &request{Action: parameter(r, "action"), Fields: url.Values{}}
	for _, name := range requestFields {
		if value := parameter(r, name); value != "" {
			q.Fields.Set(name, value)
		}
	}
	q.Acceptance = fleet.Acceptance{Source: q.get("source"), RunID: q.get("run"), Rule: q.get("rule"), Field: q.get("field")}
	return q
}

func (q *request) get(name string) string { return q.Fields.Get(name) }

func (q *request) newName() string { return strings.TrimSpace(q.get("to")) }

func (q *request) confirmLink() string {
	return "/confirm?action=" + url.QueryEscape(q.Action) + "&" + q.Fields.Encode()
}

// outcomeLink is the page that shows what the action has done.
func (q *request) outcomeLink() string {
	switch q.Action {
	case "rename":
		return sourceLink(q.newName())
	case "forget":
		return "/"
	}
	return sourceLink(q.Source)
}

// action is what a button does. Its plan may fill in what the request has left open, for the question's form to name.
type action struct {
	Heading, Button string
	plan            func(context.Context, *fleet.Fleet, *request) (*fleet.Plan, error)
	do              func(context.Context, *fleet.Fleet, *request, *fleet.Plan) (outcome string, err error)
}

var errNoSuchAction = &fleet.RefusalError{Reason: "there is no such action"}

var actions = map[string]action{
	"ack": {
		Heading: "Acknowledge this?", Button: "Acknowledge",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			plan, shown, err := f.PlanAck(ctx, q.Source, q.get("shown"))
			q.Fields.Set("shown", shown)
			return plan, err
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, _ *fleet.Plan) (string, error) {
			return f.AcknowledgeShown(ctx, q.Source, q.get("shown"), q.get("by"), q.get("note"))
		},
	},
	"accept": {
		Heading: "Accept this as normal?", Button: "Accept",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			plan, err := f.PlanAccept(ctx, q.Acceptance)
			if err != nil {
				return nil, err
			}
			q.RunID = plan.RunID
			q.Fields.Set("run", plan.RunID)
			return &plan.Plan, nil
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, agreed *fleet.Plan) (string, error) {
			return headline(f.AcceptIf(ctx, q.Acceptance, func(now *fleet.AcceptPlan) bool { return now.Basis == agreed.Basis }))
		},
	},
	"undo": {
		Heading: "Take this accept back?", Button: "Undo",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			return f.PlanUndo(ctx, q.Acceptance)
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, _ *fleet.Plan) (string, error) {
			return headline(f.UndoAccept(ctx, q.Acceptance))
		},
	},
	"silence": {
		Heading: "Hold back these alerts?", Button: "Silence",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			length, err := text.ParseDuration(q.get("for"))
			if err != nil {
				return nil, &fleet.RefusalError{Reason: err.Error()}
			}
			return f.PlanSilence(ctx, q.Source, length)
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, _ *fleet.Plan) (string, error) {
			length, _ := text.ParseDuration(q.get("for")) // the plan has checked it
			return f.Silence(ctx, q.Source, length, q.get("reason"))
		},
	},
	"unsilence": {
		Heading: "End this silence?", Button: "End the silence",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			return f.PlanEndSilence(ctx, q.Source, q.get("silence"))
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, _ *fleet.Plan) (string, error) {
			return f.EndSilence(ctx, q.Source, q.get("silence"))
		},
	},
	"stop": {
		Heading: "Stop this run?", Button: "Stop the run",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			return f.PlanStop(ctx, q.Source, q.RunID)
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, _ *fleet.Plan) (string, error) {
			return f.Stop(ctx, q.Source, q.RunID)
		},
	},
	"trigger": {
		Heading: "Run this job now?", Button: "Run now",
		plan: func(_ context.Context, _ *fleet.Fleet, q *request) (*fleet.Plan, error) {
			return &fleet.Plan{Effect: "A scheduler will be asked to run " + q.Source + " once."}, nil
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, _ *fleet.Plan) (string, error) {
			return f.Trigger(ctx, q.Source)
		},
	},
	"rename": {
		Heading: "Rename this source?", Button: "Rename",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			return f.PlanRename(ctx, q.Source, q.newName())
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, agreed *fleet.Plan) (string, error) {
			return f.Rename(ctx, q.Source, q.newName(), agreed.Basis != "")
		},
	},
	"forget": {
		Heading: "Forget this source?", Button: "Forget it",
		plan: func(ctx context.Context, f *fleet.Fleet, q *request) (*fleet.Plan, error) {
			return f.PlanForget(ctx, q.Source)
		},
		do: func(ctx context.Context, f *fleet.Fleet, q *request, agreed *fleet.Plan) (string, error) {
			return f.Forget(ctx, q.Source, agreed)
		},
	},
}

// headline is the first line of an outcome whose rest the page shows.
func headline(outcome string, err error) (string, error) {
	first, _, _ := strings.Cut(outcome, "\n")
	return first, err
}
