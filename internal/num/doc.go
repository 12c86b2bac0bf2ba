// Package num is the simulator's arithmetic, over little-endian bytes.
//
// A routine gives the same bits on every host. Each has a portable twin in Go, which defines it, and the hot ones
// also have AVX2 assembly, or for products AVX-512, that is chosen at run time; the build tag purego turns that off. To
// keep them equal:
//
//   - Every float32 operation is rounded by itself. A product is written float32(a*b), or Go may fuse it into a sum.
//   - Exp and Ln are the package's own, within 1 ulp of the exact result.
//   - Every NaN that is computed is the positive quiet NaN without payload. Subnormals are kept.
//
// Results follow IEEE 754. Routines report whether all of them were finite, so that a caller who models a saturating
// chip need only look again when one was not.
//
// Callers validate operands. One that reaches outside its slice is a bug, and panics before assembly is entered.
// No routine allocates, except that a [Scratch] grows to fit its largest product.
package num

//go:generate go run -C gen . -out ../routines_amd64.s -stubs ../routines_amd64.go -pkg num

// Accelerated reports whether the assembly routines are in use.
func Accelerated() bool { return accelerated }
