package action_test

import (
	"testing"

	"crawlwatch/checker/action"
	"crawlwatch/internal/testkit"
)

func TestOneRefusalStopsNoOtherSource(t *testing.T) {
	f, ctx := shopWith(t, 1000, 1000, 1000, 300), t.Context()
	for _, run := range testkit.Must(f.DB.Runs(ctx, "shop", 10)) {
		run.Source, run.ID = "store", "s"+run.ID
		testkit.Must(f.DB.SaveRuns(ctx, run))
	}
	group := testkit.Must(action.LookAtMany(ctx, f, action.Many{Pattern: "s*"}))
	testkit.Check(t, f.DB.Exclude(ctx, "3", true))

	plan := testkit.Must(group.PlanAccept(ctx, f, action.Acceptance{}, ""))
	outcome := testkit.Must(plan.Accept(ctx, f, false))
	testkit.Equal(t, outcome.Refused, 1)
	testkit.Contains(t, outcome.Text, "Accepted volume in 1 source: store", "Not accepted for shop: run 3", "excluded")
	testkit.Equal(t, len(testkit.Must(action.ListAccepted(ctx, f, "store"))), 1)
}
