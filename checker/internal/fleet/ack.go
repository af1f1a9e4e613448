package fleet

import (
	"context"
	"fmt"

	"crawlwatch/internal/text"
)

// Acknowledge stops the reminders and escalation of a source's open alerts.
func (f *Fleet) Acknowledge(ctx context.Context, name string) (string, error) {
	count, err := f.DB.Acknowledge(ctx, name, f.Clock())
	if err == nil && count == 0 && name == "crawlwatch" {
		count, err = f.DB.Acknowledge(ctx, "", f.Clock())
	}
	if err == nil && count == 0 {
		err = fmt.Errorf("%s has no open alert", name)
	}
	return fmt.Sprintf("Acknowledged %s of %s.", text.Plural(count, "alert"), name), err
}
