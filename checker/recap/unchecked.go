package recap

import (
	"cmp"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Unchecked is one reason why no news need not be good news.
type Unchecked struct {
	Reason string `json:"reason"`
	// Sources is empty if the reason holds for all.
	Sources []string `json:"sources"`
}

func unchecked(status *report.Report, sources []sourceFacts) []Unchecked {
	bySource := map[string][]string{}
	for _, source := range sources {
		for _, reason := range source.doubts() {
			bySource[reason] = append(bySource[reason], source.Name)
		}
	}
	all := []Unchecked{}
	for reason, names := range bySource {
		all = append(all, Unchecked{Reason: reason, Sources: names})
	}
	slices.SortFunc(all, func(a, b Unchecked) int {
		return cmp.Or(len(b.Sources)-len(a.Sources), cmp.Compare(a.Reason, b.Reason))
	})
	ofAll := checkerDoubts(status)
	if len(sources) == 0 {
		ofAll = append(ofAll, "no source is watched")
	}
	for _, reason := range slices.Backward(ofAll) {
		all = slices.Insert(all, 0, Unchecked{Reason: reason, Sources: []string{}})
	}
	return all
}

// checkerDoubts quotes no error, since that may not leave the machine.
func checkerDoubts(status *report.Report) (reasons []string) {
	switch pass := status.Pass; {
	case pass == nil || pass.CompleteAt.IsZero():
		reasons = append(reasons, "the checker has never completed a pass, so alerts may be missing")
	case status.Overdue():
		reasons = append(reasons, "the checker completed its last pass at "+text.Moment(pass.CompleteAt)+", so alerts may be missing")
	case pass.Error != "":
		reasons = append(reasons, "the checker's last pass failed; see crawl-checker status")
	}
	if len(status.Faults) > 0 {
		reasons = append(reasons, "crawlwatch has "+text.Plural(len(status.Faults), "fault")+" of its own; see crawl-checker status")
	}
	return reasons
}

func (s *sourceFacts) doubts() (reasons []string) {
	if s.Holds != "" {
		reasons = append(reasons, s.Holds)
	}
	switch condition := s.Condition(); {
	case s.runs == 0:
		reasons = append(reasons, "no run in the period")
	case s.Unchecked != nil:
		reasons = append(reasons, s.Unchecked.Reason)
	case condition == finding.Unknown:
		reasons = append(reasons, "nothing is known to be right yet")
	case condition == finding.Firing && !slices.ContainsFunc(s.alerts, (*store.Alert).Open):
		reasons = append(reasons, "failing, with no alert yet")
	}
	return reasons
}
