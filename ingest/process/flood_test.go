package process

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"crawlwatch/internal/testkit"
)

// slowWatcher gives the next chunk time to overwrite this one, and faults after each.
type slowWatcher struct{ seen []byte }

func (w *slowWatcher) Write(chunk []byte) (int, error) {
	runtime.Gosched()
	w.seen = append(w.seen, chunk...)
	panic("a fault of ours")
}

func TestAFloodReachesTheReaderAndTheWatcherWhole(t *testing.T) {
	flood := make([]byte, 8<<20)
	testkit.Must(rand.NewChaCha8([32]byte{}).Read(flood))
	file := testkit.Must(os.Create(filepath.Join(t.TempDir(), "output")))
	defer file.Close()
	watcher := new(slowWatcher)
	s := &stream{pipe: testkit.Must(newPipe()), target: target{fd: int(file.Fd()), file: file}, watcher: watcher}
	defer closeAll(s.read)
	written := make(chan error, 1)
	go func() {
		written <- writeAll(s.write, flood)
		closeAll(s.write)
	}()
	testkit.Equal(t, s.copy(-1), true)
	testkit.Equal(t, bytes.Equal(watcher.seen, flood), true)
	testkit.Equal(t, bytes.Equal(testkit.Must(os.ReadFile(file.Name())), flood), true)
	testkit.Check(t, <-written)
}
