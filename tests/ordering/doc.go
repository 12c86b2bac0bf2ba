// Package ordering tests the libraries that put elements in another order: those that sort against a stable sort on the
// host, and those that change a layout against its formula for an index.
//
// Kernels run without auto-sync, so that a barrier that a library lacks is a race, and with just the scratch that the host
// asks for.
package ordering
