package wrapper

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"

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
