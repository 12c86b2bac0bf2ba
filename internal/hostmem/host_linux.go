package hostmem

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func hostLimits() []hostLimit {
	root := os.DirFS("/")
	var limits []hostLimit
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) == nil && space.Cur < math.MaxInt {
		pages, _ := readNumber(root, "proc/self/statm")
		limits = append(limits, hostLimit{"ulimit -v", int(space.Cur), pages * os.Getpagesize()})
	}
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		limits = append(limits, hostLimit{name: "physical memory", bytes: int(info.Totalram) * int(info.Unit)})
	}
	return append(limits, cgroupLimits(root)...)
}

// cgroupLimits returns the memory limits of the process's cgroup and of those above it, where Slurm puts a job's.
func cgroupLimits(root fs.FS) []hostLimit {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // No file, no limit.
	var limits []hostLimit
	for line := range strings.Lines(string(groups)) {
		_, entry, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(entry, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(controllers, ","), "memory") { // version 1
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for dir := path.Join(mount, group); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			if bytes, ok := readNumber(root, path.Join(dir, file)); ok {
				limits = append(limits, hostLimit{name: "the cgroup's limit", bytes: bytes})
			}
		}
	}
	return limits
}

// readNumber returns the number that a file begins with, if there is one.
func readNumber(root fs.FS, name string) (int, bool) {
	text, _ := fs.ReadFile(root, name)
	first, _, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	n, err := strconv.Atoi(first)
	return n, err == nil
}

// adviseHugePages asks for one page fault per 2 MiB instead of one per 4 KiB: faults are most of the cost of filling
// new memory. It is only advice, so a refusal does not matter.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
