//go:build !unix || aix

package safefile

import (
	"os"
	"runtime"
	"time"
)

// lock has nothing to do, since Windows does not remove a file that is open.
func lock(*os.File) (unlock func()) { return func() {} }

// removeUnlocked spares a fresh file, which may be between its closing and its renaming.
func removeUnlocked(path string) {
	info, err := os.Lstat(path)
	if runtime.GOOS == "windows" && err == nil && time.Since(info.ModTime()) > time.Minute {
		_ = os.Remove(path)
	}
}
