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
