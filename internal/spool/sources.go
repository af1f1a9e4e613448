package spool

import (
	"os"
	"slices"
)

// Sources lists, in order, the sources that have a run in the spool. It passes over a file that cannot be read,
// which Peek reports for every source.
func Sources(stateDir string) (names []string, err error) {
	entries, damaged, err := Files(stateDir)
	for _, path := range slices.Concat(entries, damaged) {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		entry, _ := read(path, file)
		_ = file.Close()
		for _, run := range entry.Runs {
			names = append(names, run.Source)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
