//go:build !(amd64 || arm64) || purego

package site

import "runtime"

func returnAddresses(chain *[maxDepth]uintptr) int { return runtime.Callers(3, chain[:]) }

func isChain([]uintptr) bool { return false } // finding out would cost as much as looking up
