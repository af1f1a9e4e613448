package doctor

import (
	"testing"

	"crawlwatch/internal/testkit"
)

func TestFileSystemOf(t *testing.T) {
	const mounts = "/dev/sda1 / ext4 rw 0 0\nnas:/data /mnt/shared\\040data nfs4 rw 0 0\ntmpfs /mnt/shared\\040data/tmp tmpfs rw 0 0\n"
	for path, want := range map[string]string{"/mnt/shared data/ops.db": "nfs4", "/mnt/shared data/tmp/ops.db": "tmpfs", "/mnt/shared database/ops.db": "ext4"} {
		testkit.Equal(t, fileSystemOf(path, mounts), want)
	}
}
