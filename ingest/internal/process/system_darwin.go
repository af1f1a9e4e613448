package process

import (
	"os"

	"golang.org/x/sys/unix"
)

func inheritedIgnores() []os.Signal { return ignoredByName() }

func adoptOrphans() {}

func enlargePipe(int, int) {}

const bytesWaiting = 0x4004667f // FIONREAD

func entryOf(info *unix.KinfoProc) entry {
	const zombie = 5
	return entry{Identity{int(info.Proc.P_pid), info.Proc.P_starttime.Nano()}, int(info.Eproc.Ppid), info.Proc.P_stat == zombie}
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
