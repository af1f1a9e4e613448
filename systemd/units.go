// Package systemd holds the shipped unit files and writes per-source ones, or a crontab, from the config.
package systemd

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// File is one generated file.
type File struct{ Name, Content string }

// Installation is what the generated files must point at.
type Installation struct {
	*config.Setup
	Program string // the absolute path of crawl-ingest; crawl-checker lies beside it
	User    string // empty for the manager's own
}

const generated = "# Written by crawl-ingest units; edit the config and run it again.\n"

func (in *Installation) scheduled() []string {
	return slices.DeleteFunc(in.Config.SourceNames(), func(name string) bool { return !in.Config.Sources[name].Scheduled() })
}

// needsFastChecker reports whether any source has a rule about minutes, which a 15-minute pass cannot see exactly.
func (in *Installation) needsFastChecker() bool {
	return slices.ContainsFunc(in.Config.SourceNames(), func(name string) bool {
		source := in.Config.Sources[name]
		return !source.Retired && (source.Supervised() || source.Rules.MaxRestarts != nil)
	})
}

// environment leaves out a database URL with a password, which belongs in the env file.
func (in *Installation) environment() []string {
	pairs := []string{config.EnvStateDir + "=" + in.StateDir}
	if in.DatabaseGiven && !in.HasPassword() {
		pairs = append(pairs, config.EnvDatabase+"="+in.Database)
	}
	return pairs
}

// HasPassword reports whether the database was given as a URL that the files must not repeat.
func (in *Installation) HasPassword() bool {
	return in.DatabaseGiven && sqldb.HasPassword(in.Database)
}

// EnvFile is where the units read secrets from, if it exists.
func (in *Installation) EnvFile() string { return filepath.Join(filepath.Dir(in.Config.Path), "env") }

func (in *Installation) runCommand(source string) []string {
	return []string{in.Program, "--config", in.Config.Path, "run", "--source", source, "--scheduled"}
}

func (in *Installation) checkCommand() []string {
	return []string{filepath.Join(filepath.Dir(in.Program), "crawl-checker"), "--config", in.Config.Path, "check"}
}

func (in *Installation) check() error {
	if len(in.scheduled()) == 0 && !in.needsFastChecker() {
		return config.Errorf("no source in the config has both a command and a schedule")
	}
	all := in.Program + in.Config.Path + in.User + strings.Join(in.environment(), "")
	if text.Line(all) != all {
		return config.Errorf("a path holds a control character, which no unit file or crontab can")
	}
	return nil
}

// Units writes a service and a timer for each scheduled source, and a one-minute checker if a rule needs one.
func (in *Installation) Units() (files []File, err error) {
	for _, name := range in.scheduled() {
		source, unit := in.Config.Sources[name], unitName(name)
		description := "Scraper " + strings.NewReplacer("%", "%%", `\`, "/").Replace(name) + ", watched by crawlwatch"
		files = append(files,
			File{Name: unit + ".service", Content: in.service(description, in.runCommand(name), startLimit(source))},
			File{Name: unit + ".timer", Content: timer(description, onCalendar(source.Schedule), source.Jitter)})
	}
	if in.needsFastChecker() {
		const description = "Check scrapers and their processes every minute"
		files = append(files,
			File{Name: "crawl-checker.service", Content: in.service(description, in.checkCommand(), "15min")},
			File{Name: "crawl-checker.timer", Content: timer(description, []string{"*-*-* *:*:00"}, 0)})
	}
	return files, in.check()
}

func plain(c rune) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || strings.ContainsRune("-_.", c)
}

func unitName(source string) string {
	name := strings.Join(strings.FieldsFunc(source, func(c rune) bool { return !plain(c) }), "_")
	if name != source {
		name += fmt.Sprintf("-%08x", crc32.ChecksumIEEE([]byte(source)))
	}
	return "crawlwatch-" + name
}

// startLimit lies beyond every attempt and the reading of the feed, so that the wrapper's gentler timeout comes first.
func startLimit(source *config.Source) string {
	if source.Timeout == 0 || source.Lock == config.LockWait {
		return "infinity"
	}
	const toMeasureAndStore = 15 * time.Minute
	total := source.Timeout + source.CommandLimit() + toMeasureAndStore
	for retry := range source.Retries {
		total += source.RetryWait(retry) + source.Timeout + time.Minute
	}
	return fmt.Sprintf("%.0f", total.Seconds())
}

// quote makes one word of a unit's line. Only the arguments of a command expand $.
func quote(word string, expandsVariables bool) string {
	word = strings.ReplaceAll(word, "%", "%%")
	if expandsVariables {
		word = strings.ReplaceAll(word, "$", "$$")
	}
	if needsNoQuotes(word) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}

func needsNoQuotes(word string) bool {
	return !strings.ContainsFunc(word, func(c rune) bool { return !plain(c) && c != '/' && c != '=' })
}

const serviceStart = generated + `[Unit]
Description=%s
Wants=network-online.target
After=network-online.target

[Service]
Type=oneshot
ExecStart=%s
TimeoutStartSec=%s
KillMode=mixed
NoNewPrivileges=yes
`

func (in *Installation) service(description string, command []string, limit string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = quote(word, i > 0)
	}
	var unit strings.Builder
	fmt.Fprintf(&unit, serviceStart, description, strings.Join(words, " "), limit)
	if in.User != "" {
		fmt.Fprintf(&unit, "User=%s\n", strings.ReplaceAll(in.User, "%", "%%"))
	}
	for _, pair := range in.environment() {
		fmt.Fprintf(&unit, "Environment=%s\n", quote(pair, false))
	}
	fmt.Fprintf(&unit, "EnvironmentFile=-%s\n", strings.ReplaceAll(in.EnvFile(), "%", "%%"))
	return unit.String()
}

const timerUnit = generated + `[Unit]
Description=%s

[Timer]
OnCalendar=%s
AccuracySec=1s
RandomizedDelaySec=%.0f
Persistent=true

[Install]
WantedBy=timers.target
`

func timer(description string, calendar []string, jitter time.Duration) string {
	return fmt.Sprintf(timerUnit, description, strings.Join(calendar, "\nOnCalendar="), jitter.Seconds())
}
