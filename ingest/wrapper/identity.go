package wrapper

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"

	"crawlwatch/ingest/measure"
	"crawlwatch/internal/text"
)

// ambient matches the variables that tell of the session, the host or the start, and not of the work.
var ambient = []string{
	"_", "PWD", "OLDPWD", "SHLVL", "SHELL", "PATH", "HOME", "USER", "LOGNAME", "MAIL*", "HOSTNAME", "TMPDIR",
	"LANG", "LANGUAGE", "LC_*", "TERM*", "COLORTERM", "COLUMNS", "LINES", "LS_COLORS", "LESS*", "EDITOR", "PAGER",
	"DISPLAY", "WINDOWID", "TMUX*", "STY", "SSH_*", "SUDO_*", "XDG_*", "DBUS_*", "MOTD_SHOWN",
	"INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_*", "MANAGERPID", "TRIGGER_*", "MEMORY_PRESSURE_*",
	"CRAWLWATCH_*", "SCRAPER_LOCK", "HEARTBEAT_URL",
}

// commandID is the same for two runs that do the same work. Shards differ in an argument, a folder or a variable.
func commandID(args []string) string {
	const idBytes = 8
	folder, _ := os.Getwd() // one that is gone is no folder
	variables := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(ambient, func(pattern string) bool { return text.Matches(pattern, name) })
	})
	slices.Sort(variables)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", args, folder, variables))
	return hex.EncodeToString(sum[:idBytes])
}

// work is what tells this job from the other parts of its crawl.
func (p *plan) work() []string {
	words := slices.Concat(measure.VariableWords(os.Environ()), measure.ArgumentWords(p.Command))
	if len(p.feeds) > 0 {
		words = append(words, measure.PathWord("feed", p.feeds[0]))
	}
	if !p.configured { // that has the source's workdir, wherever it is started from
		folder, _ := os.Getwd() // one that is gone is no folder
		words = append(words, measure.PathWord("folder", folder))
	}
	return words
}
