package collect

import (
	"testing"

	"crawlwatch/ingest/measure"
)

func TestMain(m *testing.M) {
	measure.ReadFeedIfAsked()
	m.Run()
}
