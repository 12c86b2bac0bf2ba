//go:build !linux && !darwin && !windows

package tensor

func hostLimits() []hostLimit { return nil }

func adviseHugePages([]byte) {}
