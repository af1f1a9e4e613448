package testkit

import (
	"flag"
	"runtime"
	"slices"
	"sync"
	"testing"
)

var atExit struct {
	sync.Mutex
	steps []func()
}

// AtExit has Main end something that a package's tests share.
func AtExit(step func()) {
	atExit.Lock()
	defer atExit.Unlock()
	atExit.steps = append(atExit.steps, step)
}

// Main runs a package's tests, and then ends what they shared, the latest first.
func Main(m *testing.M) int {
	flag.Parse()
	var ballast []byte
	if flag.Lookup("test.bench").Value.String() == "" {
		ballast = make([]byte, 32<<20) // or the collector would run every few megabytes
	}
	code := m.Run()
	runtime.KeepAlive(ballast)
	for _, step := range slices.Backward(atExit.steps) {
		step()
	}
	return code
}
