package feed

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

// canary shows whether a file has been truncated. Content alone cannot tell an append from a
// rewrite of the same items plus one more. Linux discards even the privately changed pages of
// a mapping when its file is truncated, so a mark in such a page lasts only while the file is appended to.
type canary struct {
	page []byte
	mark byte
}

func newCanary(path string) (c canary) {
	file, err := os.Open(path)
	if err != nil {
		return c
	}
	defer file.Close()
	return canaryIn(file)
}

func canaryIn(file *os.File) (c canary) {
	if runtime.GOOS != "linux" {
		return c
	}
	var err error
	c.page, err = syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE)
	if err == nil {
		guarded(func() {
			c.mark = ^c.page[0]
			c.page[0] = c.mark
		})
	}
	return c
}

// guarded survives the fault of touching a page whose file is now empty.
func guarded(touch func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	touch()
}

func (c canary) died() bool {
	alive := c.page == nil
	guarded(func() { alive = alive || c.page[0] == c.mark })
	return !alive
}

// survived returns the guess where there is no canary.
func (c canary) survived(guess bool) bool {
	return !c.died() && (c.page != nil || guess)
}

func (c canary) release() {
	if c.page != nil {
		_ = syscall.Munmap(c.page) // it fails only for a range that is not mapped
	}
}
