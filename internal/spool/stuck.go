package spool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"crawlwatch/internal/text"
)

// patience is how long a run may wait for a server or another database before that is a fault.
const patience = time.Hour

// Stuck describes each file in the spool that no flush is getting stored, and the folder if it cannot be read.
func Stuck(stateDir string, now time.Time) (problems []string) {
	entries, damaged, err := Files(stateDir)
	if err != nil {
		problems = append(problems, fmt.Sprintf("the spool, which cannot be read: %v", err))
	}
	for _, path := range damaged {
		problems = append(problems, path+", which has been set aside")
	}
	for _, path := range entries {
		why := whyStuck(path, now)
		if why != "" {
			problems = append(problems, path+", which "+why)
		}
	}
	return problems
}

func whyStuck(path string, now time.Time) string {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "" // it has just been stored
	}
	if err != nil {
		return fmt.Sprintf("cannot be read: %v", errors.Unwrap(err))
	}
	defer file.Close()
	_, err = read(path, file)
	if errors.Is(err, errNewerFormat) {
		return "was written by a newer crawlwatch"
	}
	info, err := file.Stat()
	if err == nil && now.Sub(info.ModTime()) > patience && Abandoned(path) {
		return "has waited since " + text.Moment(info.ModTime())
	}
	return ""
}
