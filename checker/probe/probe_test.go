package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func TestAProbeThatHangsOrFailsIsNoted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, seen, stuck := &Prober{Limit: 10 * time.Second}, &rules.Observation{}, make(chan int)
		defer close(stuck)
		_, ok := try(t.Context(), p, seen, "disk", func(context.Context) (int, error) { return <-stuck, nil })
		try(t.Context(), p, seen, "table", func(context.Context) (int, error) { return 0, errors.New("postgres://u:hunter22@db/x\nrefused") })
		testkit.Equal(t, []any{ok, seen.ProbeFailures["disk"]}, []any{false, "no answer within 10s"})
		testkit.Contains(t, seen.ProbeFailures["table"], "refused", "!hunter22", "!\n")
	})
}

func TestHeartbeatFiles(t *testing.T) {
	modified, written := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 3, 2, 10, 30, 0, 0, time.UTC)
	for content, want := range map[string][]any{
		"":                                       {modified, "", ""},
		"alive\n":                                {modified, "", ""},
		"2026-03-02T10:30:00Z":                   {written, "", ""},
		"\ufeff2026-03-02 10:30:00 list p 7\r\n": {written, "list", "p 7"},
		fmt.Sprint(written.Unix(), " list"):      {written, "list", ""},
	} {
		path := testkit.Write(t, t.TempDir(), "beat", content)
		testkit.Check(t, os.Chtimes(path, modified, modified))
		beat := testkit.Must(heartbeatFile(config.Literal(path)))
		testkit.Equal(t, []any{beat.UpdatedAt, beat.Phase, beat.Detail}, want)
	}
	testkit.Equal(t, testkit.Must(heartbeatFile(config.Literal(filepath.Join(t.TempDir(), "none")))), nil)
}

func TestSystemdStates(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.Chmod(testkit.Write(t, dir, "systemctl", "#!/bin/sh\nprintf '%s\\n' $SHOWN"), 0o700))
	t.Setenv("PATH", dir)
	for shown, up := range map[string]bool{
		"ActiveState=active SubState=running":                         true,
		"ActiveState=activating SubState=auto-restart":                false,
		"ActiveState=inactive Result=success":                         false,
		"ActiveState=inactive Result=success Type=oneshot":            true,
		"ActiveState=activating SubState=start Type=oneshot":          true,
		"ActiveState=failed Result=exit-code Type=oneshot NRestarts=": false,
	} {
		t.Setenv("SHOWN", shown)
		process := testkit.Must(systemdUnit(t.Context(), "shop"))
		testkit.Equal(t, []any{shown, process.Up, process.Restarts}, []any{shown, up, nil})
	}
	t.Setenv("SHOWN", "LoadState=not-found ActiveState=inactive")
	_, err := systemdUnit(t.Context(), "shop")
	testkit.Contains(t, err, "has no unit shop")
}

func TestARestingCronAppIsUpOnlyIfItWasNotKilled(t *testing.T) {
	entry := pm2Entry{Name: "shop", ID: 3}
	entry.Env.Status, entry.Env.Cron = "stopped", "0 * * * *"
	const exited = "App [shop:3] exited with code [0] via signal [%s]\n"
	for log, want := range map[string][]bool{
		"":                             {false, true},
		fmt.Sprintf(exited, "SIGKILL"): {false, false},
		fmt.Sprintf(exited+exited, "SIGKILL", "SIGINT"): {true, false},
	} {
		var process rules.Process
		entry.describe(filepath.Dir(testkit.Write(t, t.TempDir(), "pm2.log", log)), &process)
		testkit.Equal(t, []bool{process.Up, process.Unsure}, want)
	}
}

func TestAFailingHealthURLIsADownProcess(t *testing.T) {
	service := rig.NewReceiver(nil)
	defer service.Close()
	service.Script(rig.Reply{Status: 500})
	p, source := &Prober{Limit: time.Minute}, &config.Source{}
	source.HealthURL = config.Literal(service.URL)
	for _, want := range []string{"failing (HTTP 500)", "answering"} {
		testkit.Equal(t, testkit.Must(p.process(t.Context(), source)).Condition, want)
	}
}
