package kernel

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
)

// Declared is the kind of cores that a kernel asks for, as in include/aicoresim/launch.h.
type Declared int

const (
	unsaid Declared = iota
	vector
	cube
	mix1To2
	mix1To1
	mix1To0
	mix0To1
)

// kindOf goes by what a kernel declares, and else, like the vendor's compiler, by the calls that its code has.
func kindOf(kernel Announced, reaches func(code uint64) []string) sim.KernelType {
	declared := kernel.Kind
	if declared == unsaid {
		declared = infer(reaches(kernel.Code), kernel.TilingKey)
	}
	switch declared {
	case cube, mix1To0:
		return sim.CubeKernel
	case mix1To2:
		return sim.MixedKernel
	case mix1To1:
		return sim.Mixed1To1Kernel
	}
	return sim.VectorKernel
}

// declares matches the symbol of aicoresim::Declares<kind, tilingKey>, whose key is n1 for the default.
var declares = regexp.MustCompile(`^_ZN9aicoresim8DeclaresILNS_8DeclaredE(\d)ELl(n?\d+)E`)

func infer(symbols []string, tilingKey uint64) Declared {
	var byDefault Declared
	var usesVector, usesCube bool
	for _, symbol := range symbols {
		usesVector = usesVector || strings.HasPrefix(symbol, "_ZN9aicoresim10UsesVector")
		usesCube = usesCube || strings.HasPrefix(symbol, "_ZN9aicoresim8UsesCube")
		match := declares.FindStringSubmatch(symbol)
		switch {
		case match == nil:
		case match[2] == strconv.FormatUint(tilingKey, 10):
			return Declared(match[1][0] - '0')
		case match[2] == "n1":
			byDefault = Declared(match[1][0] - '0')
		}
	}
	switch {
	case byDefault != unsaid:
		return byDefault
	case usesCube && usesVector:
		return mix1To2
	case usesCube:
		return cube
	}
	return vector
}
