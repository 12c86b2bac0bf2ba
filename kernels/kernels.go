// Package kernels lists the built-in operators. Each has a package of its own below this one, written against the
// public API alone, with aclnn's typed first phase.
package kernels

import (
	"github.com/aicoresim/aicoresim/kernels/add"
	"github.com/aicoresim/aicoresim/kernels/embeddingrenorm"
	"github.com/aicoresim/aicoresim/kernels/groupedmatmuladd"
	"github.com/aicoresim/aicoresim/kernels/maskedsoftmax"
	"github.com/aicoresim/aicoresim/kernels/matmul"
	"github.com/aicoresim/aicoresim/kernels/rmsnorm"
	"github.com/aicoresim/aicoresim/kernels/softmax"
	"github.com/aicoresim/aicoresim/kernels/swiglu"
	"github.com/aicoresim/aicoresim/sim"
)

// All returns the built-in operators.
func All() []*sim.Operator {
	return []*sim.Operator{
		maskedsoftmax.Operator(),
		swiglu.Operator(),
		groupedmatmuladd.Operator(),
		embeddingrenorm.Operator(),
		softmax.Operator(),
		add.Operator(),
		rmsnorm.Operator(),
		matmul.Operator(),
	}
}
