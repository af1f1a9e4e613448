package profile

import (
	"os"
	"testing"

	"crawlwatch/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }
