package process

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// adoptOrphans keeps a descendant that daemonises within reach of a timeout.
func adoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, only those are missed
}

func enlargePipe(fd, size int) {
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, size) // only speed depends on it
}

const bytesWaiting = unix.TIOCINQ

func lookUp(pid int) (entry, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The fields after the command's name, which may hold anything: state, parent, and 19 on, the start time.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if err != nil || len(fields) < 20 {
		return entry{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	started, _ := strconv.ParseInt(fields[19], 10, 64)
	return entry{Identity{pid, started}, parent, fields[0] == "Z"}, true
}

func listProcesses() (all []entry) {
	// In a new PID namespace that kept the old /proc, its numbers name other processes.
	if self, err := os.Readlink("/proc/self"); err != nil || self != strconv.Itoa(os.Getpid()) {
		return nil
	}
	dirs, _ := os.ReadDir("/proc")
	for _, dir := range dirs {
		if pid, err := strconv.Atoi(dir.Name()); err == nil {
			if found, ok := lookUp(pid); ok {
				all = append(all, found)
			}
		}
	}
	return all
}
