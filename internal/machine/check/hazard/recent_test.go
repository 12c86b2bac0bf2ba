package hazard

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A step is an instruction that reads one range of a memory and writes another.
type step struct {
	in        *isa.Instr
	footprint []isa.Access
	// uses has one for each of two cores, if it has a pattern.
	uses [2]*Use
}

func randomStep(rng *rand.Rand, l *Launch, places int, pipes []isa.Pipe) step {
	buffers := []*isa.Buffer{ub, ub, ub, {Space: isa.L0C}}
	in := &isa.Instr{Op: isa.DataCopy, Pipe: pipes[rng.IntN(len(pipes))]}
	if in.Pipe == isa.M {
		in.Op, in.Src0.Type, in.Mmad = isa.Mmad, tensor.Float16, isa.MmadParams{M: 16 << rng.IntN(5), N: 16, K: 16}
	}
	s := step{in: in}
	for mode, o := range []*isa.Operand{isa.Read: &in.Src0, isa.Write: &in.Dst} {
		o.Buffer = buffers[rng.IntN(len(buffers))]
		r := isa.Strided(32*rng.IntN(places), 32, 1+rng.IntN(3), 32<<rng.IntN(3))
		s.footprint = append(s.footprint, isa.Access{Region: r, Operand: o, Buffer: o.Buffer, Mode: isa.AccessMode(mode)})
	}
	if p := l.NewPattern(in, s.footprint); p != nil && rng.IntN(50) > 0 {
		s.uses = [...]*Use{{Pattern: p}, {Pattern: p}}
	}
	return s
}

// Two cores with lists, which share their verdicts, are each held against one that has only logs.
func TestListsKnowWhatLogsDo(t *testing.T) {
	allPipes := []isa.Pipe{isa.V, isa.MTE2, isa.M, isa.S, isa.MTE3, isa.FIX, isa.MTE1}
	var racy, clean int
	for seed := range uint64(40) {
		rng, l := rand.New(rand.NewPCG(seed, 5)), newLaunch(4, func(Race) {})
		steps, workPerFlag := make([]step, 4<<(seed%8)), 1<<(seed%5*2)
		for i := range steps {
			steps[i] = randomStep(rng, l, 8*len(steps), allPipes[:2+seed%6])
		}
		for block := range 4 {
			core := block % 2
			listed, logged := l.NewCore(core, block), l.NewCore(2+core, block)
			for range 600 {
				if rng.IntN(1+workPerFlag) == 0 {
					src, dst := isa.Pipe(rng.IntN(isa.NumPipes)), isa.Pipe(rng.IntN(isa.NumPipes))
					listed.Handshake(src, dst)
					logged.Handshake(src, dst)
					continue
				}
				s := steps[rng.IntN(len(steps))]
				want := logged.Unordered(s.in, s.footprint, nil)
				require.Equal(t, want, listed.Unordered(s.in, s.footprint, s.uses[core]), "seed %d", seed)
				if rng.IntN(50) == 0 { // seldom, since it empties the lists
					require.Equal(t, pipesOf(logged.Races(s.in, s.footprint)), pipesOf(listed.Races(s.in, s.footprint)), "seed %d", seed)
				}
				logged.Record(s.in, s.footprint, nil, Store{})
				listed.Record(s.in, s.footprint, s.uses[core], Store{})
				if want == 0 {
					clean++
				} else {
					racy++
				}
			}
			listed.End()
		}
	}
	assert.Greater(t, min(racy, clean), 10_000)
}

func pipesOf(races []Race) (pipes []isa.Pipe) {
	for _, r := range races {
		pipes = append(pipes, r.First.Pipe)
	}
	return pipes
}
