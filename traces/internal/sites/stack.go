// Package sites presents the source positions of instructions: which frames of a stack are the author's, in what order
// lines are listed, and under what name a file appears in something that is passed on.
package sites

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
)

// SplitStack gives the function of the kernel API that the author called, if any, and the author's own frames,
// innermost first. How the API does its work is of no use to the author.
func SplitStack(site *diag.Site) (call, frames []diag.Frame) {
	if site == nil {
		return nil, nil
	}
	author := slices.Index(site.Stack, site.Frame)
	if author < 0 {
		return nil, site.Stack
	}
	return site.Stack[max(author-1, 0):author], site.Stack[author:]
}

// CompareLines orders sites by the author's file and line, with none last.
func CompareLines(a, b *diag.Site) int {
	switch {
	case a == b:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
