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

// Rename moves all that is stored of a source to another name. If that has runs too, the two are merged.
func (c *Checker) Rename(ctx context.Context, oldName, newName string) (string, error) {
	return c.fleet().Rename(ctx, oldName, newName)
}

// PlanForget says what Forget would delete, and changes nothing.
func (c *Checker) PlanForget(ctx context.Context, name string) (string, error) {
	return c.fleet().PlanForget(ctx, name)
}

// Forget deletes all that is stored of a source. The next pass tells the channels that its open alerts are closed.
func (c *Checker) Forget(ctx context.Context, name string) (string, error) {
	return c.fleet().Forget(ctx, name)
}
