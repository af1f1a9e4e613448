package process

import (
	"os"

	"golang.org/x/sys/unix"
)

func inheritedIgnores() func() []os.Signal {
	ignored := ignoredByName()
	return func() []os.Signal { return ignored }
}

func adoptOrphans() {}

func enlargePipe(int, int) {}

const bytesWaiting = 0x4004667f // FIONREAD

// maxrssUnit is how many bytes the peak memory of a process is counted in.
const maxrssUnit = 1

func inheritedPeak() int64 { return 0 }

func entryOf(info *unix.KinfoProc) entry {
	const zombie = 5
	identity := Identity{PID: int(info.Proc.P_pid), Started: info.Proc.P_starttime.Nano()}
	return entry{Identity: identity, parent: int(info.Eproc.Ppid), zombie: info.Proc.P_stat == zombie}
}

func lookUp(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(info), true
}

func listProcesses() (all []entry) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		all = append(all, entryOf(&infos[i]))
	}
	return all
}
