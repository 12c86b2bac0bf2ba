package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// invocation gives the words that start this program again from the current folder, if it was started as path.
// Like every path in a result, they hold no absolute one.
func invocation(path string) []string {
	name := filepath.Base(path)
	switch info, ok := debug.ReadBuildInfo(); {
	case !filepath.IsAbs(path):
		return []string{path}
	case ok && isFromGoRun(path) && info.Path != "command-line-arguments":
		return []string{"go", "run", mainPackage(info)}
	case isOnPath(path):
		return []string{name}
	}
	return []string{"./" + filepath.ToSlash(portable(path))}
}

// isFromGoRun knows the two places of what "go run" builds: go-build123/b001/exe/NAME, and the cache's HASH-d/NAME.
func isFromGoRun(path string) bool {
	const hashDigits = 64
	folder := filepath.Base(filepath.Dir(path))
	return folder == "exe" && strings.Contains(path, "go-build") || len(folder) == hashDigits+2 && strings.HasSuffix(folder, "-d")
}

// mainPackage names the program's package by its folder if this is the module's root, and else by its import path.
func mainPackage(info *debug.BuildInfo) string {
	if _, err := os.Stat("go.mod"); err == nil && strings.HasPrefix(info.Path, info.Main.Path) {
		return "." + strings.TrimPrefix(info.Path, info.Main.Path)
	}
	return info.Path
}

func isOnPath(path string) bool {
	found, err := exec.LookPath(filepath.Base(path))
	if err != nil {
		return false
	}
	first, _ := os.Stat(found) // without either, they are not the same
	second, _ := os.Stat(path)
	return os.SameFile(first, second)
}
