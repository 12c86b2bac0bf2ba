//go:build unix && !aix

package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// lock marks a file as in use until unlock is called or the process dies. It holds a descriptor of its own, so that it
// outlasts Close. On a file system without locks, removeUnlocked gets none either, and removes nothing.
func lock(file *os.File) (unlock func()) {
	_ = unix.Flock(int(file.Fd()), unix.LOCK_EX)
	holder, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	return func() { _ = unix.Close(holder) }
}

func removeUnlocked(path string) {
	file, err := os.OpenFile(path, os.O_WRONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}
