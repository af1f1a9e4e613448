package web

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"golang.org/x/sync/singleflight"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/secret"
)

// Every action takes the same way. Its form names what the page showed, and carries a ticket, so that it
// counts once. If its plan has a basis, the form must be the answer to a question that was asked on that basis.

// question is the page that asks.
type question struct {
	*request
	operation
	*action.Plan
}

func confirmView(f *report.Fleet, r *http.Request) (content, error) {
	asked := question{request: requestOf(r)}
	status, err := lookFor(r.Context(), f, asked.request)
	if err != nil {
		return content{}, err
	}
	asked.operation, err = operationOf(asked.request)
	if err != nil {
		return content{}, err
	}
	asked.Plan, err = asked.plan(r.Context(), f, asked.request)
	return content{title: asked.Heading, data: asked, status: status, still: true}, err
}

// lookFor fails if a request names a source that there is not.
func lookFor(ctx context.Context, f *report.Fleet, q *request) (*report.Report, error) {
	if q.OnMany() {
		return f.LookAtSelf(ctx, f.Clock())
	}
	return f.Look(ctx, false, q.Source)
}

// reply is where a form leads, and what is said there.
type reply struct {
	link  string
	flash dashboard.Flash
	done  bool
}

// actor acts on forms.
type actor struct {
	// inFlight gives the second half of a double click the reply to the first, which the browser has dropped.
	inFlight singleflight.Group
}

// act does what a form asks, and leads to the page that shows the outcome.
func (a *actor) act(f *report.Fleet, w http.ResponseWriter, r *http.Request) error {
	// A second click hangs up on the first, which must not be left half done.
	ctx := context.WithoutCancel(r.Context())
	q := requestOf(r)
	sum := sha256.Sum256([]byte(r.Form.Encode()))
	form := hex.EncodeToString(sum[:])
	result, err, _ := a.inFlight.Do(form, func() (any, error) { return actOnce(ctx, f, r, q, form) })
	if err == nil {
		dashboard.Redirect(w, r, result.(reply).link, result.(reply).flash)
	}
	return err
}

func actOnce(ctx context.Context, f *report.Fleet, r *http.Request, q *request, form string) (reply, error) {
	op, err := operationOf(q)
	if err != nil {
		return reply{}, err
	}
	if !dashboard.FreshTicket(r.PostFormValue("ticket")) {
		return askAgain(q, "That page was too old to act on, so nothing was done yet."), nil
	}
	first, err := f.DB.ClaimForm(ctx, form, f.Clock(), 2*dashboard.TicketLife)
	if err != nil || !first {
		return reply{link: q.outcomeLink(), flash: dashboard.Flash{Text: "That had been sent already, and was not done again."}}, err
	}

	answer, err := actIfAgreed(ctx, f, op, q, r.PostFormValue("agreed"))
	refusal, refused := errors.AsType[*action.RefusalError](err)
	if refused {
		words := "Not done: " + strings.TrimSuffix(secret.Scrub(refusal.Reason), ".") + "."
		answer, err = reply{link: q.Origin(), flash: dashboard.Flash{Text: words, Refused: true}}, nil
	}
	if err != nil || !answer.done {
		err = errors.Join(err, f.DB.ReleaseForm(ctx, form))
	}
	return answer, err
}

func actIfAgreed(ctx context.Context, f *report.Fleet, op operation, q *request, agreed string) (reply, error) {
	if _, err := lookFor(ctx, f, q); err != nil {
		return reply{}, err
	}
	plan, err := op.plan(ctx, f, q)
	if err != nil {
		return reply{}, err
	}
	unasked := plan.Basis != "" && agreed != plan.Basis
	switch {
	case unasked && agreed != "":
		return askAgain(q, "Things have changed since you were asked, so nothing was done yet."), nil
	case unasked, plan.Warning != "" && !q.sure:
		return reply{link: q.confirmLink()}, nil
	}
	outcome, err := op.do(ctx, f, q, plan)
	return reply{link: q.outcomeLink(), flash: dashboard.Flash{Text: outcome, Refused: q.partly}, done: true}, err
}

func askAgain(q *request, why string) reply {
	return reply{link: q.confirmLink(), flash: dashboard.Flash{Text: why, Refused: true}}
}
