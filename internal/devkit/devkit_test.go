package devkit_test

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/tensor"
)

// oneLine is the Source of a front end that has no Go stack to look at.
type oneLine struct{ site diag.Site }

func (l *oneLine) Here() *diag.Site     { return &l.site }
func (l *oneLine) Panicked() *diag.Site { return &l.site }

// run runs a kernel on one vector core, with nothing of the Go front end, and returns its findings.
func run(t *testing.T, options devkit.Options, kernel func(*devkit.Core)) []diag.Finding {
	c, err := chip.Lookup("910B3")
	require.NoError(t, err)
	cores := []isa.Core{{Kind: isa.AIV}}
	log := check.NewLog(c.Name, diag.Checks{})
	launch := machine.NewLaunch(machine.Config{
		Setup:    check.Setup{Chip: c, GM: &memory.Global{}, Cores: cores, BlockDim: 1, Values: true, Log: log},
		Pool:     &memory.Pool{},
		Main:     func(c *machine.Core) { devkit.Run(c, options, kernel) },
		Source:   &oneLine{diag.Site{Frame: diag.Frame{File: "kernel.asc", Line: 7}}},
		AutoSync: true, MaxCalls: 1000, Print: io.Discard,
		Masks: map[isa.Core]machine.MaskRegister{},
	})
	timed := pipeline.Launch{Chip: c, L2: memory.NewL2(c.L2Bytes), Cores: cores, Blocks: 1, Start: launch.Start}
	stats, err := pipeline.Run(context.Background(), timed)
	launch.Finish(&stats, err == nil)
	require.NoError(t, err, log.All())
	return log.All()
}

func TestOnlyAFrontEndThatAsksGetsZeroFieldWarnings(t *testing.T) {
	kernel := func(k *devkit.Core) {
		x := devkit.NewPipe(k).NewBuffer("x", devkit.VECCALC, 512, tensor.Float32)
		devkit.Duplicate(x, devkit.Int(1), devkit.Repeats(&devkit.Repeat{}))
		devkit.DataCopy(x.At(64), x, devkit.DataCopyParams{BlockLen: 1})
	}
	assert.Empty(t, run(t, devkit.Options{}, kernel))

	found := run(t, devkit.Options{WarnOfZeroFields: true}, kernel)
	require.NotEmpty(t, found)
	assert.Equal(t, diag.ZeroField, found[0].Kind)
	assert.Equal(t, "kernel.asc", found[0].Site.File)
}

func TestViewsAndScalarsSurviveBeingTakenApart(t *testing.T) {
	const minusOneAndAHalf = 0xbe00
	found := run(t, devkit.Options{}, func(k *devkit.Core) {
		x := devkit.NewPipe(k).NewBuffer("x", devkit.VECCALC, 64, tensor.Float16).At(3)
		assert.True(t, x == k.View(x.Buffer(), x.Addr(), x.DType()).WithL2Bypass(x.BypassesL2()))

		x.SetValue(devkit.Float(-1.5))
		value := x.GetValue()
		before := k.Machine().Now()
		assert.EqualValues(t, minusOneAndAHalf, value.Bits(tensor.Float16))
		assert.True(t, value == k.ScalarFromBits(tensor.Float16, minusOneAndAHalf, value.Doubt()))
		assert.Equal(t, -2, k.ScalarFromBits(tensor.Int8, 0xfe, machine.Doubt{}).Int())
		assert.Equal(t, before, k.Machine().Now())
	})
	assert.Empty(t, found)
}
