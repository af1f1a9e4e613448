package action

import "fmt"

// RefusalError says why an action cannot be done as it was asked for. Nothing has been changed, and nothing is broken.
type RefusalError struct{ Reason string }

func (e *RefusalError) Error() string { return e.Reason }

func refuse(format string, values ...any) error {
	return &RefusalError{Reason: fmt.Sprintf(format, values...)}
}
