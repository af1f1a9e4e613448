package feed

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// watchFolder returns a function, for one call, that lists the names that have been written in a folder since.
// The kernel queues them, so nothing runs beside the scraper. If it has no watch to spare, there are none.
func watchFolder(folder string) func() []string {
	fd, err := spareInstance()
	if err != nil {
		return func() []string { return nil }
	}
	_, _ = unix.InotifyAddWatch(fd, folder, unix.IN_CREATE|unix.IN_MOVED_TO|unix.IN_CLOSE_WRITE)
	return func() (names []string) {
		defer unix.Close(fd)
		const lengthAt = unix.SizeofInotifyEvent - 4
		buffer := make([]byte, 64<<10)
		for {
			n, _ := unix.Read(fd, buffer) // an error says that there are no more
			if n <= 0 {
				return names
			}
			for events := buffer[:n]; len(events) > 0; {
				end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[lengthAt:])
				names = append(names, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")))
				events = events[end:]
			}
		}
	}
}

// spareInstance never takes the last of a user's inotify instances, which scrapers may need. Many wrappers share 128.
func spareInstance() (fd int, err error) {
	const leftToScrapers = 32
	for range leftToScrapers {
		fd, err = unix.InotifyInit1(unix.IN_CLOEXEC)
		if err != nil {
			return -1, err
		}
		defer unix.Close(fd)
	}
	return unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
}
