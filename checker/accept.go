package checker

import (
	"context"

	"crawlwatch/checker/fleet"
)

// Acceptance selects a run of a source, and some or all of its findings.
type Acceptance = fleet.Acceptance

// Accept makes the level of a source's latest ok run its new normal, and says what follows.
func (c *Checker) Accept(ctx context.Context, name string) (string, error) {
	return c.fleet().Accept(ctx, Acceptance{Source: name})
}

// AcceptFindings is Accept for the selected run and findings.
// It accepts a collapse only if allowCollapse, which is told what that would do, returns true.
func (c *Checker) AcceptFindings(
	ctx context.Context, a Acceptance, allowCollapse func(effect string) bool,
) (string, error) {
	return c.fleet().AcceptIf(ctx, a, func(plan *fleet.AcceptPlan) bool {
		return !plan.Collapse || allowCollapse(plan.Effect)
	})
}

// UndoAccept takes an accept back, and says what follows.
func (c *Checker) UndoAccept(ctx context.Context, a Acceptance) (string, error) {
	return c.fleet().UndoAccept(ctx, a)
}
