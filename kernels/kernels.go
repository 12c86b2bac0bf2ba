// Package kernels lists the built-in operators. Each has a package of its own below this one, written against the
// public API alone, with aclnn's typed first phase.
package kernels

import (
	"github.com/aicoresim/aicoresim/sim"
)

// All returns the built-in operators.
func All() []*sim.Operator {
	return []*sim.Operator{}
}
