package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit/formula"
)

// Formula is the activation or maths function of that name.
func (*Block) Formula(name string, a formula.Args, p formula.Params) {
	formula.Run(name, a, p)
}
