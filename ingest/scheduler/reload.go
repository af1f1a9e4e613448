package scheduler

import (
	"os"
	"path/filepath"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
)

// configWatcher holds the modification times of the config's files and of the folders that includes come from.
type configWatcher map[string]time.Time

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func watchConfig(setup *config.Setup) configWatcher {
	watcher := configWatcher{}
	for _, path := range setup.Config.Files {
		watcher[path] = modified(path)
	}
	for _, pattern := range setup.Config.Includes {
		dir := filepath.Dir(pattern)
		if dir != filepath.Dir(setup.Config.Path) { // the database may be busy in that one
			watcher[dir] = modified(dir)
		}
	}
	return watcher
}

func (w configWatcher) changed() bool {
	for path, at := range w {
		if !modified(path).Equal(at) {
			return true
		}
	}
	return false
}

// reload keeps the old config if the new one is broken.
func (s *Scheduler) reload() configWatcher {
	setup := s.setup.Load().Reload()
	if setup.Err != nil {
		s.log.Error("the config was not reloaded", "error", setup.Err)
		return watchConfig(setup)
	}
	if setup.Database != s.db.Target {
		s.log.Warn("restart the scheduler to move its slots and triggers to the new database")
	}
	s.setup.Store(setup)
	s.timetable.set(s.sources(), func(string) time.Time { return time.Now() })
	s.beatAt.Add(-int64(store.SchedulerBeatInterval)) // so that a new source can be triggered at once
	s.log.Info("config reloaded", "sources", len(s.timetable.entries))
	return watchConfig(setup)
}
