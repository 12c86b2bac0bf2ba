// Package tooltest is for tests that need a program which the simulator's own build does not, such as a C++ compiler.
// Without it they are skipped, or fail if AICORESIM_REQUIRE_TOOLS is 1.
package tooltest

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// Need returns the path of the first of these programs that is installed.
func Need(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	stop := t.Skipf
	if os.Getenv("AICORESIM_REQUIRE_TOOLS") == "1" {
		stop = t.Fatalf
	}
	stop("this test needs %s on the PATH", strings.Join(names, " or "))
	return ""
}

// NeedCompiler returns the command of the C++ compiler that exec would take. Only Linux runs what it builds.
func NeedCompiler(t testing.TB) []string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("running Ascend C source needs Linux")
	}
	if words := strings.Fields(os.Getenv("CXX")); len(words) > 0 {
		return append([]string{Need(t, words[0])}, words[1:]...)
	}
	return []string{Need(t, "g++", "clang++")}
}
