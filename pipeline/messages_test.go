package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// The engine comes to the first vector core first, so it knows of the later request before the earlier.
func TestRequestsAreTakenAsTheyArrive(t *testing.T) {
	c, err := chip.Lookup("910B1")
	require.NoError(t, err)
	c, err = c.With(figuresOf(paper))
	require.NoError(t, err)

	type taken struct {
		vector int
		cycles float64
	}
	var got []taken
	serve := func(s *pipeline.Stream) pipeline.Program {
		waits := 0
		return func() (bool, error) {
			if waits > 0 {
				got = append(got, taken{s.Signalled() - crosscore.Request, s.Now().Cycles()})
			}
			if waits++; waits > 2 {
				return false, nil
			}
			s.Add(&isa.Instr{Op: isa.CrossCoreWaitFlag, Pipe: isa.S, Flag: isa.Flag{ID: crosscore.AnyRequest}})
			return true, nil
		}
	}
	request := func(s *pipeline.Stream, vector, afterCycles int) pipeline.Program {
		return func() (bool, error) {
			s.Add(&isa.Instr{Op: isa.Scalar, Pipe: isa.S, Ops: afterCycles})
			s.Add(&isa.Instr{Op: isa.CrossCoreSetFlag, Pipe: isa.MTE3,
				Flag: isa.Flag{Src: isa.MTE3, Mode: isa.CrossGroup, ID: crosscore.Request + vector}})
			return false, nil
		}
	}
	_, err = pipeline.Run(t.Context(), pipeline.Launch{
		Chip: c, Blocks: 3, Cores: []isa.Core{{Kind: isa.AIC}, {Kind: isa.AIV}, {Kind: isa.AIV, Index: 1}},
		Start: func(core, _ int, s *pipeline.Stream) pipeline.Program {
			if core == 0 {
				return serve(s)
			}
			return request(s, core-1, []int{900, 100}[core-1])
		},
	})
	require.NoError(t, err)
	// A request takes a write of 150 and a flag of 50.
	assert.Equal(t, []taken{{1, 100 + 200}, {0, 900 + 200}}, got)
}
