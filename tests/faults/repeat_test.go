package faults_test

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

// Faults of an instruction that has passed before, and so is not decoded again.
var ofRepeats = []pair{
	{name: "junkInTheThirdRound", setup: setup{gm: justY(all(192, 1))}, kind: diag.UninitEscapes, says: []string{`element 128 of "y"`},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			t, junk := buffer[float32](pipe, "t", 64), buffer[float32](pipe, "junk", 64)
			Duplicate(t, 1, 64)
			for round := range 3 {
				if round == 2 && !fixed {
					Abs(t, junk, 64) // <- junkInTheThirdRound note
				}
				k.PipeBarrier(PIPE_ALL)
				DataCopy(f32(k, "y").At(64*round), t, 64) // <- junkInTheThirdRound
				k.PipeBarrier(PIPE_ALL)
			}
		}},
	{name: "junkDecidesInTheThirdRound", setup: setup{gm: []gmTensor{in[float32]("x", ramp(64)), out[float32]("y", slices.Repeat(ramp(64), 3))}},
		kind: diag.UninitEscapes, says: []string{`element 188 of "y"`},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x, tail, t := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "tail", 64), buffer[float32](pipe, "t", 64)
			bits := buffer[uint8](pipe, "bits", 32)
			Abs(tail, x, choose(fixed, 64, 60))
			for round, compared := range []LocalTensor[float32]{x, x, tail} {
				k.PipeBarrier(PIPE_ALL)
				Compare(bits, compared, x, LT, 64) // <- junkDecidesInTheThirdRound note
				k.PipeBarrier(PIPE_V)
				Select(t, bits, x, x, VSEL_CMPMASK_SPR, 64)
				k.PipeBarrier(PIPE_ALL)
				DataCopy(f32(k, "y").At(64*round), t, 64) // <- junkDecidesInTheThirdRound
			}
		}},
	{name: "sameCopyFromAShorterTensor", setup: setup{gm: []gmTensor{in[float32]("longer", ramp(64)), in[float32]("shorter", ramp(32))}},
		kind: diag.GMBounds, says: []string{`"shorter"[0,256)`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			for _, name := range []string{"longer", choose(fixed, "longer", "shorter")} {
				DataCopy(t, f32(k, name), 64) // <- sameCopyFromAShorterTensor
				k.PipeBarrier(PIPE_MTE2)
			}
		}},
	{name: "sameAddressInAShorterBuffer", kind: diag.LocalBounds, says: []string{`"second"[0,256)`},
		main: func(k *Core, fixed bool) {
			first := NewLocalTensor[float32](k, "first", VECCALC, 0, 64)
			second := NewLocalTensor[float32](k, "second", VECCALC, 0, choose(fixed, 64, 32)) // <- sameAddressInAShorterBuffer note
			for _, t := range []LocalTensor[float32]{first, second} {
				Duplicate(t, 1, 64) // <- sameAddressInAShorterBuffer
				k.PipeBarrier(PIPE_V)
			}
		}},
}
