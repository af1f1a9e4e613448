package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"crawlwatch/internal/config"
	"crawlwatch/rules"
)

// pm2Entry takes only these fields: the rest of PM2's output is the app's environment, secrets and all.
type pm2Entry struct {
	Name string `json:"name"`
	ID   int    `json:"pm_id"`
	Env  struct {
		Status   string `json:"status"`
		Restarts int64  `json:"restart_time"`
		ExitCode int    `json:"exit_code"`
		Cron     any    `json:"cron_restart"`
	} `json:"pm2_env"`
}

// pm2Lists asks each PM2 daemon once a pass.
type pm2Lists struct{ byHome sync.Map }

func (p *Prober) pm2App(ctx context.Context, source *config.Source) (*rules.Process, error) {
	home, err := source.PM2Home.Or(config.FromEnvironment("PM2_HOME")).Or(config.Literal("~/.pm2")).Path()
	if err != nil {
		return nil, err
	}
	cached, _ := p.pm2.byHome.LoadOrStore(home, sync.OnceValues(func() ([]pm2Entry, error) { return listPM2(ctx, home) }))
	list, _ := cached.(func() ([]pm2Entry, error))
	entries, err := list()
	if err != nil {
		return nil, err
	}
	var process *rules.Process
	for _, entry := range entries {
		if entry.Name != source.PM2App {
			continue
		}
		if process == nil {
			process = &rules.Process{Name: "The PM2 app " + entry.Name, Restarts: new(int64)}
		}
		if !process.Up { // a cluster is up while one instance is
			entry.describe(home, process)
		}
		*process.Restarts = max(*process.Restarts, entry.Env.Restarts)
	}
	if process == nil {
		return nil, fmt.Errorf("the PM2 in %s has no app %s", home, source.PM2App)
	}
	return process, nil
}

// onCron is false for --cron-restart 0, which is how a schedule is taken off.
func (e *pm2Entry) onCron() bool {
	schedule, _ := e.Env.Cron.(string)
	return schedule != "" && schedule != "0"
}

func (e *pm2Entry) describe(home string, process *rules.Process) {
	process.Up, process.Unsure, process.Condition = e.Env.Status == "online", false, e.Env.Status
	if e.Env.Status != "stopped" || !e.onCron() || e.Env.ExitCode != 0 {
		return
	}
	// A cron app rests as "stopped". Its exit code is 0 after a kill too, which only the daemon's log tells apart.
	switch signal := e.lastSignal(home); signal {
	case "SIGINT": // what PM2 logs when there was none
		process.Up = true
	case "":
		process.Unsure, process.Condition = true, "stopped, and pm2.log does not say whether its last run was killed"
	default:
		process.Condition = "stopped by " + signal
	}
}

// lastSignal returns the signal that the daemon logged with the app's latest exit, or "" if it is not found.
func (e *pm2Entry) lastSignal(home string) string {
	const searchedBytes = 1 << 20
	file, err := os.Open(filepath.Join(home, "pm2.log"))
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-searchedBytes, io.SeekEnd) // a shorter log is read from its start
	log, _ := io.ReadAll(file)                   // what could not be read is not found
	start := bytes.LastIndex(log, fmt.Appendf(nil, "App [%s:%d] exited with code [", e.Name, e.ID))
	if start < 0 {
		return ""
	}
	line, _, _ := bytes.Cut(log[start:], []byte("\n"))
	_, signal, _ := strings.Cut(string(line), "] via signal [")
	return strings.TrimSuffix(strings.TrimSpace(signal), "]")
}

func listPM2(ctx context.Context, home string) ([]pm2Entry, error) {
	// With no daemon, pm2 jlist would start one and report no apps.
	text, _ := os.ReadFile(filepath.Join(home, "pm2.pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || pid <= 0 || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return nil, fmt.Errorf("no PM2 daemon is running in %s; start it, or set pm2_home", home)
	}
	out, err := output(ctx, []string{"PM2_HOME=" + home}, "pm2", "jlist", "--silent")
	if err != nil {
		return nil, err
	}
	// Banners such as "[PM2] …" may come first.
	for len(out) > 0 {
		var entries []pm2Entry
		if out[0] == '[' && json.NewDecoder(bytes.NewReader(out)).Decode(&entries) == nil {
			return entries, nil
		}
		_, out, _ = bytes.Cut(out, []byte("\n"))
	}
	return nil, errors.New("pm2 jlist printed no list")
}
