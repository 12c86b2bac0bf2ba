package pipeline_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/tensor"
)

// addTile is the instructions of one double-buffered tile of an Add, made by hand so that nothing but the engine runs.
func addTile(gm *isa.Buffer, id, bytes int) []isa.Instr {
	ub := &isa.Buffer{Space: isa.UB}
	local := func(n int) isa.Operand {
		return isa.Operand{Buffer: ub, Addr: (3*id + n) * bytes, BlkStride: 1, RepStride: 8, Type: tensor.Float16}
	}
	global, burst := isa.Operand{Buffer: gm, Type: tensor.Float16}, isa.CopyParams{BlockCount: 1, BlockLen: bytes / isa.BlockBytes}
	set := func(src, dst isa.Pipe) isa.Instr {
		return isa.Instr{Op: isa.SetFlag, Pipe: src, Flag: isa.Flag{Src: src, Dst: dst, ID: id}}
	}
	wait := func(src, dst isa.Pipe) isa.Instr {
		return isa.Instr{Op: isa.WaitFlag, Pipe: dst, Flag: isa.Flag{Src: src, Dst: dst, ID: id}}
	}
	return []isa.Instr{
		set(isa.V, isa.MTE2), wait(isa.V, isa.MTE2),
		{Op: isa.DataCopy, Pipe: isa.MTE2, Dst: local(0), Src0: global, Copy: burst},
		{Op: isa.DataCopy, Pipe: isa.MTE2, Dst: local(1), Src0: global, Copy: burst},
		set(isa.MTE2, isa.V), wait(isa.MTE2, isa.V), set(isa.MTE3, isa.V), wait(isa.MTE3, isa.V),
		{Op: isa.Add, Pipe: isa.V, Dst: local(2), Src0: local(0), Src1: local(1), Mask: isa.Mask{Form: isa.MaskCounter, Count: bytes / 2}},
		set(isa.V, isa.MTE3), wait(isa.V, isa.MTE3),
		{Op: isa.DataCopy, Pipe: isa.MTE3, Dst: global, Src0: local(2), Copy: burst},
	}
}

// runAdd times some tiles on each core, and returns the number of instructions.
func runAdd(t testing.TB, cores, tiles int) (instructions int64) {
	const bytes = 4096
	c, err := chip.Lookup("910B1")
	require.NoError(t, err)
	gm := &isa.Buffer{Space: isa.GM}
	body := append(addTile(gm, 0, bytes), addTile(gm, 1, bytes)...)
	stats, err := pipeline.Run(context.Background(), pipeline.Launch{
		Chip: c, L2: memory.NewL2(1 << 20), Cores: make([]isa.Core, cores), Blocks: cores,
		Start: func(_, block int, s *pipeline.Stream) pipeline.Program {
			plans, done := make([]pipeline.Plan, len(body)), 0
			for i := range body {
				if in := &body[i]; in.Op.Form() != isa.FormSync {
					s.Plan(&plans[i], in, in.Footprint(nil))
				}
			}
			return func() (bool, error) {
				for end := min(tiles, done+6); done < end; done += 2 {
					for i := range body {
						switch in := &body[i]; in.Pipe {
						case isa.MTE2:
							in.Src0.Addr = block<<18 + (2*done+i)*bytes%(1<<18)
						case isa.MTE3:
							in.Dst.Addr = block<<18 + done*bytes%(1<<18)
						}
						if body[i].Op.Form() == isa.FormSync {
							s.AddFlag(body[i].Op, body[i].Flag.Src, body[i].Flag.Dst, body[i].Flag.ID, "", nil)
						} else {
							s.AddPlanned(&body[i], &plans[i])
						}
					}
				}
				return done < tiles, nil
			}
		},
	})
	require.NoError(t, err)
	return int64(cores) * stats.Cores[0].Instructions
}

func BenchmarkEngine(b *testing.B) {
	for _, cores := range []int{1, 48} {
		b.Run(fmt.Sprint(cores, " cores"), func(b *testing.B) {
			var instructions int64
			for b.Loop() {
				instructions += runAdd(b, cores, 48_000/cores)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(instructions), "ns/instruction")
		})
	}
}

func TestALongerRunAllocatesNoMore(t *testing.T) {
	allocations := func(tiles int) float64 { return testing.AllocsPerRun(1, func() { runAdd(t, 48, tiles) }) }
	assert.InDelta(t, allocations(100), allocations(400), 10)
}
