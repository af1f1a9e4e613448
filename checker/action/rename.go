package action

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// PlanRename says what Rename would do. It asks if the new name is in use.
func PlanRename(ctx context.Context, f *report.Fleet, oldName, newName string) (*Plan, error) {
	r, err := newRenaming(f, oldName, newName)
	if err != nil {
		return nil, err
	}
	held, err := holdingsAtRest(ctx, r.Fleet, oldName)
	if err != nil {
		return nil, err
	}
	there, err := r.DB.Holdings(ctx, newName)
	if err != nil || !there.InUse() {
		return &Plan{Effect: fmt.Sprintf("This renames %s to %s, with %s.", oldName, newName, describeHoldings(held))}, err
	}
	effect := fmt.Sprintf("%[2]s is in use. This merges %[1]s, with %[3]s, into %[2]s, which has %[4]s. "+
		"Their runs will be judged as one history. It cannot be undone.", oldName, newName, describeHoldings(held), describeHoldings(there))
	return &Plan{Effect: effect, Basis: fingerprint(oldName, newName), Warning: "I want the two merged, for good."}, nil
}

// Rename moves all that is stored of a source to another name. If that is in use, it merges the two or refuses.
func Rename(ctx context.Context, f *report.Fleet, oldName, newName string, mayMerge bool) (outcome string, err error) {
	r, err := newRenaming(f, oldName, newName)
	if err != nil {
		return "", err
	}
	err = editSource(ctx, r.Fleet, oldName, func(edit *store.Edit, held store.Holdings) error {
		outcome, err = r.apply(ctx, edit, held, mayMerge)
		return err
	})
	if err != nil {
		return "", err
	}
	return outcome, nil
}

type renaming struct {
	*report.Fleet
	oldName, newName string
}

func newRenaming(f *report.Fleet, oldName, newName string) (r renaming, err error) {
	r = renaming{oldName: oldName, newName: newName}
	r.Fleet, err = withCurrentConfig(f)
	if err != nil {
		return r, err
	}
	return r, r.check()
}

// check has the config edited first, since with the old name in it the rename would not last.
func (r renaming) check() error {
	cfg := r.Setup.Config
	if err := crawl.CheckName("the new name", r.newName); err != nil {
		return refuse("%v", err)
	}
	switch {
	case r.oldName == r.newName:
		return refuse("the old and the new name are the same")
	case strings.Contains(r.newName, "*"):
		return refuse("the new name holds a *, so a silence of it would hold back other sources' alerts too")
	case listed(cfg, r.oldName) && cfg.Sources[r.newName] != nil:
		return refuse("the config lists both names, so %[1]s would come back as a source with no runs; "+
			"delete the section of %[1]s from %[2]s, and then rename again", r.oldName, configFiles(cfg))
	case listed(cfg, r.oldName):
		return refuse("the config still lists %[1]s, which would come back as a source with no runs; "+
			"give its section in %[3]s the name %[2]s, and rename again right after that, "+
			"since a pass in between judges %[1]s by the defaults", r.oldName, r.newName, configFiles(cfg))
	case cfg.Source(r.newName).Retired && !cfg.Source(r.oldName).Retired:
		return refuse("the config marks %s as retired, so nothing would be judged; remove that first", r.newName)
	}
	for _, s := range selections(cfg) {
		if slices.Contains(s.sources, r.oldName) && !s.sources.Match(r.newName) {
			return refuse("the sources of %s name %s and not %s; change that in %s, and then rename again",
				s.owner, r.oldName, r.newName, configFiles(cfg))
		}
	}
	return nil
}

// selection is something that applies to some sources, by their names.
type selection struct {
	owner   string
	sources config.Patterns
}

func selections(cfg *config.Config) (all []selection) {
	for _, channel := range cfg.Channels {
		all = append(all, selection{owner: "the channel " + channel.Name, sources: channel.Sources})
	}
	for _, window := range cfg.Maintenance {
		all = append(all, selection{owner: "the maintenance window " + window.Name, sources: window.Sources})
	}
	for _, token := range cfg.Tokens {
		all = append(all, selection{owner: "the token " + token.Name, sources: token.Sources})
	}
	return all
}

func (r renaming) apply(ctx context.Context, edit *store.Edit, held store.Holdings, mayMerge bool) (outcome string, err error) {
	there, err := edit.View.Holdings(ctx, r.newName)
	if err != nil {
		return "", err
	}
	if there.InUse() && !mayMerge {
		return "", refuse("%s is in use, with %s; choose another name, or add --merge to make the two one source, "+
			"which cannot be undone", r.newName, describeHoldings(there))
	}
	if there.Exists() {
		if err := r.merge(ctx, edit); err != nil {
			return "", err
		}
	}
	if err := edit.Rename(ctx, r.oldName, r.newName); err != nil {
		return "", err
	}
	silences, err := edit.View.Silences(ctx, r.Clock())
	if err != nil {
		return "", err
	}

	sentences := []string{fmt.Sprintf("Renamed %s to %s, with %s.", r.oldName, r.newName, describeHoldings(held))}
	if there.Runs > 0 {
		sentences = append(sentences, fmt.Sprintf("%s already had %s; all are now judged as one history.",
			r.newName, text.Plural(there.Runs, "run")))
	}
	sentences = append(sentences, r.sideEffects(silences)...)
	sentences = append(sentences, fmt.Sprintf("Anything that still reports as %s will bring that name back.", r.oldName))
	return strings.Join(sentences, " "), nil
}

// sideEffects says how the source will be judged or heard of differently under its new name.
func (r renaming) sideEffects(silences []store.Silence) (sentences []string) {
	all := selections(r.Setup.Config)
	for _, pattern := range r.Setup.Config.SourcePatterns {
		all = append(all, selection{owner: fmt.Sprintf("[sources.%q]", pattern), sources: config.Patterns{pattern}})
	}
	for _, silence := range silences {
		pattern := silence.Pattern
		all = append(all, selection{owner: "the silence of " + pattern, sources: config.Patterns{pattern}})
	}
	for _, s := range all {
		if s.sources.Match(r.oldName) && !s.sources.Match(r.newName) {
			sentences = append(sentences, fmt.Sprintf("The new name is not covered by %s, as the old one was.", s.owner))
		}
	}
	silenced := plan.Silenced(r.Setup.Config, silences, r.newName, r.Clock())
	if silenced != "" {
		sentences = append(sentences, fmt.Sprintf("%s is %s.", r.newName, silenced))
	}
	return sentences
}

func (r renaming) merge(ctx context.Context, edit *store.Edit) error {
	twin, err := edit.View.Twin(ctx, r.oldName, r.newName)
	if err != nil {
		return err
	}
	if twin != "" {
		return refuse("%s and %s hold some of the same runs, such as %s, which would count twice; "+
			"forget the one whose runs the other has too, or exclude the doubles", r.oldName, r.newName, twin)
	}
	stored, err := edit.View.States(ctx, r.oldName, r.newName)
	if err != nil {
		return err
	}
	var states []rules.State
	for _, name := range []string{r.newName, r.oldName} {
		var state rules.State
		if json.Unmarshal(stored[name], &state) == nil { // one that is missing or damaged is rebuilt from the runs
			states = append(states, state)
		}
	}
	if len(states) == 0 {
		return edit.Merge(ctx, r.oldName, r.newName, nil)
	}
	merged := states[0]
	for _, other := range states[1:] {
		absorb(&merged, other)
	}
	merged.RunFingerprint = "" // has all the runs judged again
	encoded, err := json.Marshal(&merged)
	if err != nil {
		return err
	}
	return edit.Merge(ctx, r.oldName, r.newName, encoded)
}

// absorb keeps what fires under either name, so that the next pass tells only what the merged runs change.
// The rest stays that of the new name, to which any probe or run in progress belongs.
func absorb(state *rules.State, other rules.State) {
	trouble := slices.Concat(other.Trouble, state.Trouble)
	if state.Last.ID == "" {
		state.Summary = other.Summary
	} else if other.Last.ID != "" && other.KeepFrom.Before(state.KeepFrom) {
		state.KeepFrom = other.KeepFrom
	}
	state.Trouble, state.Inherited = trouble, false
	if other.FirstSeen.Before(state.FirstSeen) {
		state.FirstSeen = other.FirstSeen
	}
	for _, tracker := range other.Clock {
		if tracker.Firing() {
			state.Clock.Forget(tracker.Rule, tracker.Field)
			state.Clock = append(state.Clock, tracker)
		}
	}
}
