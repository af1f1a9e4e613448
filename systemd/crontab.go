package systemd

import (
	"slices"
	"strings"
	"time"
)

// Crontab writes a line for each scheduled source and one for the checker. Debian's cron knows only
// the host's zone, so a source in another is tried every minute and left to decide whether it is due.
// So is one whose lines might start it twice in a minute.
func (in *Installation) Crontab(hostZone *time.Location, now time.Time) (File, error) {
	line := func(schedule string, command []string) string {
		words := slices.Concat([]string{"/usr/bin/env"}, in.environment(), command, []string{"--quiet"})
		for i, word := range words {
			if !needsNoQuotes(word) {
				word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
			}
			// Cron ends the command at a bare %, and would pair a backslash before one with ours.
			words[i] = strings.NewReplacer(`\%`, `\''\%`, "%", `\%`).Replace(word)
		}
		return schedule + " " + strings.Join(words, " ") + "\n"
	}
	content := generated
	for _, name := range in.scheduled() {
		schedule := in.Config.Sources[name].Schedule
		if !sameClock(schedule.Zone, hostZone, now) || schedule.MayOverlap() {
			content += "# " + schedule.String() + "\n" + line("* * * * *", append(in.runCommand(name), "--if-due"))
			continue
		}
		for _, times := range schedule.Lines {
			content += line(times.ForCron(), in.runCommand(name))
		}
	}
	every := "*/15 * * * *"
	if in.needsFastChecker() {
		every = "* * * * *"
	}
	return File{Name: "crontab", Content: content + line(every, in.checkCommand())}, in.check()
}

func sameClock(a, b *time.Location, from time.Time) bool {
	const year = 366
	for day := range year {
		_, offsetA := from.AddDate(0, 0, day).In(a).Zone()
		_, offsetB := from.AddDate(0, 0, day).In(b).Zone()
		if offsetA != offsetB {
			return false
		}
	}
	return true
}
