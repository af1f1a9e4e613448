// Package action is what a user does to a source. Most actions have a Plan, which says first what they would do.
package action

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Plan is what an action would do now. Making one changes nothing.
type Plan struct {
	Effect string
	// Basis is set if the user has to be asked first. It stands for what the action would fall on,
	// so a yes holds for as long as the basis stays the same.
	Basis string
	// Warning is what the user has to own to besides, before something grave.
	Warning string
	// Option is something grave that the user may ask for besides, or leave.
	Option string
}

const cannotBeUndone = "I know that this cannot be undone."

// fingerprint is a short name for some plain values.
func fingerprint(values ...any) string {
	const bytes = 6
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return hex.EncodeToString(sum[:bytes])
}
