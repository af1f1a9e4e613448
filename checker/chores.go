package checker

import "context"

// Acknowledge stops the reminders and escalation of what is firing on a source, until it turns worse.
func (c *Checker) Acknowledge(ctx context.Context, name string) (string, error) {
	return c.AcknowledgeAs(ctx, name, "", "")
}

// AcknowledgeAs is Acknowledge with a person's name and a note, which status shows.
func (c *Checker) AcknowledgeAs(ctx context.Context, name, by, note string) (string, error) {
	return c.fleet().Acknowledge(ctx, name, by, note)
}

// PlanRename says what Rename would do, and changes nothing. The plan has a basis if the new name is in use.
func (c *Checker) PlanRename(ctx context.Context, oldName, newName string) (*Plan, error) {
	return c.fleet().PlanRename(ctx, oldName, newName)
}

// Rename moves all that is stored of a source to another name. If that is in use, it merges the two or refuses.
func (c *Checker) Rename(ctx context.Context, oldName, newName string, mayMerge bool) (string, error) {
	return c.fleet().Rename(ctx, oldName, newName, mayMerge)
}

// PlanForget says what Forget would delete, and changes nothing.
func (c *Checker) PlanForget(ctx context.Context, name string) (*Plan, error) {
	return c.fleet().PlanForget(ctx, name)
}

// Forget deletes all that is stored of a source. The next pass tells the channels that its open alerts are closed.
// It refuses if the source has gained a run since the plan that was agreed to, which may be nil.
func (c *Checker) Forget(ctx context.Context, name string, agreed *Plan) (string, error) {
	return c.fleet().Forget(ctx, name, agreed)
}

// Running lists a source's runs in progress, oldest first.
func (c *Checker) Running(ctx context.Context, name string) ([]Running, error) {
	return c.fleet().Running(ctx, name)
}

// StopRun is Stop for the run of this id.
func (c *Checker) StopRun(ctx context.Context, name, runID string) (string, error) {
	return c.fleet().Stop(ctx, name, runID)
}

// StopRuns is Stop for runs that Running has listed, and none that has started since.
func (c *Checker) StopRuns(ctx context.Context, name string, runs []Running) (string, error) {
	return c.fleet().StopRuns(ctx, name, runs)
}
