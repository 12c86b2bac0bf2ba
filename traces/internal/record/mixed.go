package record

import (
	"slices"

	"github.com/aicoresim/aicoresim/sim"
)

// IsMixed reports whether a launch ran on both cube and vector cores.
func IsMixed(r *sim.Result) bool {
	return slices.ContainsFunc(r.Cores, func(c sim.CoreResult) bool { return c.Core.Kind != r.Cores[0].Core.Kind })
}
