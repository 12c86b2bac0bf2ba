package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/formula"
)

// Formula is the activation or maths function of that name.
func (*Block) Formula(name string, dst, src devkit.View, count int, p formula.Params) {
	formula.Run(name, dst, src, count, p)
}
