package doctor

import (
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"crawlwatch/internal/sqldb"
)

var networkFileSystems = []string{
	"nfs", "nfs4", "cifs", "smb3", "smbfs", "9p", "ceph", "afs", "lustre",
	"fuse.sshfs", "fuse.glusterfs", "fuse.s3fs", "fuse.gcsfuse", "fuse.rclone",
}

// examineFiles checks that SQLite can work where its file is.
func (e *examination) examineFiles(scraperUser string) {
	database := sqldb.Resolve(e.Setup.Database)
	mounts, _ := os.ReadFile("/proc/self/mounts") // only Linux has it
	kind := fileSystemOf(database, string(mounts))
	if slices.Contains(networkFileSystems, kind) {
		e.found("database", "Move it to a local disk, or use PostgreSQL or crawl-ingest serve.",
			"The database is on a network file system (%s), where SQLite's locks do not hold.", kind)
	}
	if sqldb.ReadableByOthers(database) {
		e.found("database", "Run chmod o= on it, and give its readers its group.", "Every local user can read the database.")
	}
	account, err := user.Current()
	if scraperUser != "" {
		account, err = user.Lookup(scraperUser)
	}
	if err != nil {
		e.found("database", "Pass --user with a name that this host knows.", "The scrapers' user cannot be looked up: %v.", err)
		return
	}
	const enter, write = 0o1, 0o2
	needs := map[string]os.FileMode{}
	for dir := filepath.Dir(database); needs[dir] == 0; dir = filepath.Dir(dir) {
		needs[dir] = enter
	}
	for _, path := range []string{filepath.Dir(database), database, database + "-wal", database + "-shm"} {
		needs[path] |= write
	}
	for _, path := range slices.Sorted(maps.Keys(needs)) {
		if !permitted(account, path, needs[path]) {
			e.found("database", "Run the scrapers and the checker as one user, "+
				"or give them a shared group with write access to the folder and its files.",
				"The user %s cannot write the database, because of the permissions of %s; its runs would only be spooled.",
				account.Username, path)
			return
		}
	}
}

// fileSystemOf finds the type of the deepest mount above a path.
func fileSystemOf(path, mounts string) (kind string) {
	deepest := -1
	for line := range strings.Lines(mounts) {
		var device, point, lineKind string
		_, err := fmt.Sscan(line, &device, &point, &lineKind)
		point = strings.TrimSuffix(strings.ReplaceAll(point, `\040`, " "), "/")
		if err == nil && strings.HasPrefix(path, point+"/") && len(point) >= deepest {
			kind, deepest = lineKind, len(point)
		}
	}
	return kind
}

// permitted goes by the mode bits, so it does not see ACLs.
func permitted(account *user.User, path string, needs os.FileMode) bool {
	info, err := os.Stat(path)
	if err != nil || account.Uid == "0" {
		return true // a file that is not there yet is a matter for its folder
	}
	const ownerShift, groupShift = 6, 3
	owner, _ := info.Sys().(*syscall.Stat_t)
	groups, _ := account.GroupIds()
	switch {
	case strconv.Itoa(int(owner.Uid)) == account.Uid:
		needs <<= ownerShift
	case slices.Contains(groups, strconv.Itoa(int(owner.Gid))):
		needs <<= groupShift
	}
	return info.Mode()&needs == needs
}
