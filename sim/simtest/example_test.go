package simtest_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// printingTest stands for a test's *testing.T, which an example does not get.
type printingTest struct{ testing.TB }

func (printingTest) Helper()                  {}
func (printingTest) Context() context.Context { return context.Background() }
func (printingTest) Output() io.Writer        { return os.Stdout }
func (printingTest) Error(args ...any)        { fmt.Println(args...) }

func Example() {
	relu := sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		x, local := Global[float32](k, "x"), NewTBuf[float32](NewTPipe(k), "x", VECCALC, 32).Get()
		DataCopy(local, x, 8)
		k.SetWaitFlag(MTE2_V)
		Relu(local, local, 8)
		k.SetWaitFlag(V_MTE3)
		DataCopy(x, local, 8)
	}}

	t := printingTest{}
	for _, chip := range []string{"910B3", "310P3"} {
		x := tensor.Must(tensor.Of([]float32{-4, -3, -2, -1, 1, 2, 3, 4}))
		result := simtest.Launch(t, chip, relu, sim.InOut("x", x))
		simtest.Close(t, x, []float64{0, 0, 0, 0, 1, 2, 3, 4})
		simtest.AtMostCycles(t, result, 20_000)
		fmt.Println(chip, x.Floats())
	}
	// Output:
	// 910B3 [0 0 0 0 1 2 3 4]
	// 310P3 [0 0 0 0 1 2 3 4]
}
