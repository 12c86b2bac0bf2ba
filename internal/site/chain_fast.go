//go:build (amd64 || arm64) && !purego

package site

// returnAddresses follows the frame pointers, and returns how many addresses it stored.
//
//go:noescape
func returnAddresses(chain *[maxDepth]uintptr) int

// isChain reports whether the return addresses start with these, which are not none.
//
//go:noescape
func isChain(chain []uintptr) bool
