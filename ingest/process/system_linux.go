package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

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

// maxrssUnit is how many bytes the peak memory of a process is counted in.
const maxrssUnit = 1024

// inheritedPeak is the most that a child's peak memory can owe to us: Linux starts it at that of its parent.
func inheritedPeak() int64 {
	const slack = 2 << 20 // the kernel's counts are not exact
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var peak int64
	_, err := fmt.Sscan(line, &peak)
	if err != nil {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail, but may include our own parent's
		peak = int64(usage.Maxrss)                         //nolint:unconvert // 32 bits on some systems
	}
	return peak*maxrssUnit + slack
}

func lookUp(pid int) (entry, bool) {
	// These count from after the command's name, which may hold anything.
	const stateField, parentField, startField = 0, 1, 19
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if err != nil || len(fields) <= startField {
		return entry{}, false
	}
	parent, _ := strconv.Atoi(fields[parentField])
	started, _ := strconv.ParseInt(fields[startField], 10, 64)
	return entry{Identity: Identity{PID: pid, Started: started}, parent: parent, zombie: fields[stateField] == "Z"}, true
}

func listProcesses() (all []entry) {
	// In a new PID namespace that kept the old /proc, its numbers name other processes.
	self, err := os.Readlink("/proc/self")
	if err != nil || self != strconv.Itoa(os.Getpid()) {
		return nil
	}
	dirs, _ := os.ReadDir("/proc")
	for _, dir := range dirs {
		pid, err := strconv.Atoi(dir.Name())
		if err != nil {
			continue
		}
		found, exists := lookUp(pid)
		if exists {
			all = append(all, found)
		}
	}
	return all
}
