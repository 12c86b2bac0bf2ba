package hostmem

import "golang.org/x/sys/unix"

func hostLimits() []hostLimit {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return nil
	}
	return []hostLimit{{name: "physical memory", bytes: int(bytes)}}
}

func adviseHugePages([]byte) {}
