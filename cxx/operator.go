package cxx

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// An OperatorSource is an operator project, or a bare kernel: one that some framework would launch.
type OperatorSource struct {
	// Paths are a project's folder, or the files of a bare kernel.
	Source
	// Chip is the one whose build describes the operator, by default [chip.Default]. It still runs on any that it is for.
	Chip *chip.Chip
	// Kernel chooses among the operators of a project, or the kernels of a file. A template needs its arguments, as in
	// "add<half, 2>".
	Kernel string
	// Outs are the shapes of outputs. A bare kernel must write these parameters, and only reads the others. A project
	// needs them only where it infers none.
	Outs map[string]tensor.Shape
	// Formats names the axes of a project's tensors, as in "NCHW", for host code that asks.
	Formats map[string]string
	// InPlace names the inputs that the kernel also writes.
	InPlace []string
	// ListLengths has the number of tensors in a project's lists. Those of x are "x.0", "x.1" and so on. A list that is
	// left out is as long as the longest; if all are, each has one tensor, which is "x".
	ListLengths map[string]int
}

// LoadOperator builds a project's host code or a bare kernel, and returns it as an operator. It has no Reference until
// the caller sets one. A project's kernel is built when a call first needs it, and ctx ends such builds too.
func LoadOperator(ctx context.Context, source OperatorSource) (*sim.Operator, error) {
	source.Chip = cmp.Or(source.Chip, chip.Default())
	switch {
	case len(source.Paths) == 0:
		return nil, errors.New("name an operator project's folder, or a kernel's file")
	case len(source.Paths) == 1 && project.IsOperator(source.Paths[0]):
		return loadProject(ctx, source)
	}
	op, err := loadBareKernel(ctx, source)
	path, _ := filepath.Abs(source.Paths[0]) // only for a hint
	if refused, ok := errors.AsType[*CompileError](err); ok && filepath.Base(filepath.Dir(path)) == "op_kernel" {
		refused.Message = "note: a project's kernel needs what its host code generates, so name the project's folder\n" + refused.Message
	}
	return op, err
}

// IsProject reports whether a path is the folder of an operator project.
func IsProject(path string) bool { return project.IsOperator(path) }
