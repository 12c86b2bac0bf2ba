//go:build !linux && !darwin && !windows

package hostmem

func hostLimits() []hostLimit { return nil }

func adviseHugePages([]byte) {}
