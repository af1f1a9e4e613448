package process

import (
	"os"
	"slices"
)

// Identity tells one process from a later one that reuses its id.
type Identity struct {
	PID     int   `json:"pid"`
	Started int64 `json:"started"` // in the system's own units
}

type entry struct {
	Identity
	parent int
	zombie bool
}

// Identify returns the identity of a living process.
func Identify(pid int) (Identity, bool) {
	found, ok := lookUp(pid)
	return found.Identity, ok && !found.zombie
}

// family finds a child's descendants, including those that left its session or lost their parent.
type family struct {
	founder Identity
	known   []Identity
}

func familyOf(pid int) family {
	found, _ := lookUp(pid)
	return family{founder: found.Identity, known: []Identity{found.Identity}}
}

func (f *family) living(except int) (pids []int) {
	children, self := map[int][]entry{}, os.Getpid()
	var members []entry
	for _, e := range listProcesses() {
		adopted := e.parent == self && e.PID != except && e.Started >= f.founder.Started
		if !isHelper(e.PID) && (adopted || slices.Contains(f.known, e.Identity)) {
			members = append(members, e)
		} else {
			children[e.parent] = append(children[e.parent], e)
		}
	}
	f.known = nil
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].PID]...)
		delete(children, members[i].PID)
		f.known = append(f.known, members[i].Identity)
		if !members[i].zombie {
			pids = append(pids, members[i].PID)
		}
	}
	return pids
}
