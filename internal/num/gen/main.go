// Command gen writes the assembly of package num; run it with go generate. It is a module of its own so that
// users of the simulator do not depend on avo.
//
// Each routine mirrors a portable twin in num, which says what the steps are for.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
)

func main() {
	commandLine := flag.NewFlagSet("gen", flag.ExitOnError) // avo has taken the global one
	flags := build.NewFlags(commandLine)
	_ = commandLine.Parse(os.Args[1:]) // exits on an error

	g := &gen{Context: build.NewContext(), splats: map[uint32]operand.Mem{}}
	g.ConstraintExpr("!purego")
	for _, t := range []floatType{f16, f32} {
		g.apply(t)
	}
	g.reductions()
	g.casts()
	g.moves()
	g.byBits()
	g.accumulate("accumulateFused", true)
	g.accumulate("accumulateUnfused", false)
	g.accumulatePair("pairFused"+needsAVX512, true)
	g.accumulatePair("pairUnfused"+needsAVX512, false)
	g.uniform()

	config := flags.Config()
	config.Passes = append([]pass.Interface{pass.Compile, pass.FunctionPass(onlyAVX2Registers)}, config.Passes[1:]...)
	os.Exit(build.Main(config, g.Context))
}

// onlyAVX2Registers fails if the allocator ran out of the 16 vector registers: it then takes those of AVX-512.
func onlyAVX2Registers(fn *ir.Function) error {
	for _, physical := range fn.Allocation {
		if physical.Index() >= 16 && !strings.HasSuffix(fn.Name, needsAVX512) {
			return fmt.Errorf("%s needs more than 16 vector registers", fn.Name)
		}
	}
	return nil
}
