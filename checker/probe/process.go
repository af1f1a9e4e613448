package probe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// quotedBytes is how much of another program's complaint a message quotes.
const quotedBytes = 150

func (p *Prober) process(ctx context.Context, source *config.Source) (*rules.Process, error) {
	switch {
	case source.SystemdUnit != "":
		return systemdUnit(ctx, source.SystemdUnit)
	case source.PM2App != "":
		return p.pm2App(ctx, source)
	}
	address, err := source.HealthURL.Secret()
	err = cmp.Or(err, outbound.CheckURL(address))
	if err != nil {
		return nil, err
	}
	process := &rules.Process{Name: "Its health URL", Up: true, Condition: "answering"}
	// No answer is a sign of the process, not a fault of the probe, so it must come before the probe's own limit.
	ctx, cancel := context.WithTimeout(ctx, p.Limit/2)
	defer cancel()
	if _, err := outbound.Do(ctx, http.MethodGet, address, nil, nil); err != nil {
		process.Up, process.Condition = false, "failing ("+text.Clip(err.Error(), quotedBytes)+")"
	}
	return process, nil
}

// output runs a command. Its standard output may hold secrets, so it never goes into the error.
func output(ctx context.Context, environment []string, name string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, name, args...)
	command.Env, command.WaitDelay = append(os.Environ(), environment...), time.Second/2
	out, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		firstLine, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		return nil, fmt.Errorf("%s: %w: %s", name, cmp.Or(ctx.Err(), err), text.Clip(string(firstLine), quotedBytes))
	}
	return out, err
}

func systemdUnit(ctx context.Context, unit string) (*rules.Process, error) {
	out, err := output(ctx, []string{"TZ=UTC", "LC_ALL=C"}, "systemctl", "show", "-p",
		"LoadState,ActiveState,SubState,Result,Type,NRestarts,ActiveExitTimestamp", "--", unit)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for line := range strings.Lines(string(out)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		values[key] = value
	}
	active, sub := values["ActiveState"], values["SubState"]
	if values["LoadState"] == "not-found" || active == "" {
		return nil, fmt.Errorf("systemd has no unit %s", unit)
	}
	// A oneshot job is "activating" while it works and "inactive" between runs.
	working := active == "activating" && sub == "start"
	resting := active == "inactive" && values["Result"] == "success"
	process := &rules.Process{Name: "The unit " + unit, Condition: active + " (" + sub + ")"}
	process.Up = active == "active" || active == "reloading" || values["Type"] == "oneshot" && (working || resting)

	restarts, err := strconv.ParseInt(values["NRestarts"], 10, 64)
	if err == nil {
		process.Restarts = &restarts
	}
	left, err := time.Parse("Mon 2006-01-02 15:04:05 UTC", values["ActiveExitTimestamp"])
	if err == nil && !process.Up {
		process.DownSince = left
	}
	return process, nil
}
