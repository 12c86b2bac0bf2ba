package num

import (
	"fmt"
	"testing"
)

// elements keeps three operands within the L2 cache, as the size of a core's UB does.
const elements = 16384

func filled(t Type) []byte {
	b := make([]byte, elements*t.Size())
	Random(t, b, 1, 0, 0.5, 2)
	return b
}

// rate runs call, which does that much work, and reports billions of the unit per second.
func rate(b *testing.B, name string, work int, unit string, call func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			call()
		}
		b.ReportMetric(float64(work)*float64(b.N)/float64(b.Elapsed()), "G"+unit+"/s")
	})
}

func BenchmarkApply(b *testing.B) {
	for _, t := range []Type{F16, F32} {
		dst, x, y := contiguous(filled(t)), contiguous(filled(t)), contiguous(filled(t))
		for op := range Move + 1 {
			rate(b, typeNames[t]+"/"+opNames[op], elements, "elem", func() { Apply(op, t, Walk{1, elements}, dst, x, y) })
		}
	}
}

func BenchmarkApplyShortRows(b *testing.B) {
	dst, rows, perRow := Operand{filled(F32), 32, 7 * 32}, Operand{filled(F32), 32, 7 * 32}, Operand{filled(F32), 0, 32}
	for _, op := range []Op{Sub, Exp} {
		rate(b, opNames[op], 200*49, "elem", func() { Apply(op, F32, Walk{200, 49}, dst, rows, perRow) })
	}
	rate(b, "OneBlock", 1, "call", func() { Apply(Add, F32, Walk{1, 8}, dst, rows, perRow) })
}

func BenchmarkReduce(b *testing.B) {
	dst, src, w := filled(F32), Operand{filled(F32), 32, 7 * 32}, Walk{200, 49}
	for _, op := range []Op{Add, Max} {
		for _, group := range []int{64, 8} {
			rate(b, fmt.Sprint(opNames[op], group), w.Repeats, "repeat", func() { Reduce(op, F32, w, nil, group, dst, 32, src) })
		}
	}
}

func BenchmarkCast(b *testing.B) {
	for _, t := range []Type{F16, BF16} {
		narrow, wide := filled(t), filled(F32)
		rate(b, typeNames[t]+"/Widen", elements, "elem", func() { Cast(wide, F32, narrow, t, elements, Rint) })
		rate(b, typeNames[t]+"/Rint", elements, "elem", func() { Cast(narrow, t, wide, F32, elements, Rint) })
		rate(b, typeNames[t]+"/Away", elements, "elem", func() { Cast(narrow, t, wide, F32, elements, Away) })
	}
}

func BenchmarkAllFinite(b *testing.B) {
	for _, t := range []Type{F16, BF16, F32} {
		x := filled(t)
		rate(b, typeNames[t], elements, "elem", func() { AllFinite(t, x) })
	}
}

func BenchmarkRandom(b *testing.B) {
	for _, t := range []Type{F16, BF16, F32} {
		x := filled(t)
		rate(b, typeNames[t], elements, "elem", func() { Random(t, x, 1, 0, -1, 1) })
	}
}

func BenchmarkMoves(b *testing.B) {
	dst, src := filled(F32), filled(F32)
	rate(b, "Broadcast2", 25*repeatBytes, "B", func() { Broadcast(2, 25, contiguous(dst), src) })
	rate(b, "Broadcast4", 25*repeatBytes, "B", func() { Broadcast(4, 25, contiguous(dst), src) })
	rate(b, "Transpose16", fractalBytes, "B", func() { Transpose16(dst, 0, src, 0, 1) })
	rate(b, "CopyRows", 200*98, "B", func() { CopyRows(dst, 128, src, 98, 200, 98) })
	rate(b, "StreamRows", 4*8192, "B", func() { StreamRows(dst, 8192, src, 8192, 4, 8192) })
	rate(b, "ToStrips", 64*512, "B", func() { ToStrips(dst, 2048, src, 512, 64, 16) })
	rate(b, "ScatterBlocks", 16*blockBytes, "B", func() { ScatterBlocks(dst, 2048, src, blockBytes, 16) })
}

func BenchmarkMmad(b *testing.B) {
	const m, n, k = 128, 256, 64
	for _, types := range [][2]Type{{F16, F32}, {BF16, F32}, {F32, F32}, {F16, F16}, {S8, S32}} {
		in, acc, s := types[0], types[1], new(Scratch)
		x, y, c := randomProduct(seeded(), in, acc, m, n, k)
		rate(b, typeNames[in]+"To"+typeNames[acc], 2*m*n*k, "FLOP", func() {
			Mmad(s, c.bytes, x.bytes, y.bytes, in, acc, m, n, k, false)
		})
	}
}
