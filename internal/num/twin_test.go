package num

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func needAssembly(t *testing.T) {
	t.Helper()
	if !Accelerated() {
		t.Skip("only the portable twins run here")
	}
}

const arenaBytes = 8192

// place is a random operand within an arena. Operands often overlap, in ways a chip allows and in others.
type place struct{ start, blkStride, repStride int }

func randomPlace(r *rand.Rand) place {
	return place{32 * pick(r, 0, 0, 1, 64, 128), 32 * pick(r, 0, 1, 1, 1, 2, 7), 32 * pick(r, 0, 1, 7, 8, 8)}
}

func (p place) in(arena []byte) Operand { return Operand{arena[p.start:], p.blkStride, p.repStride} }

func TestApplyEqualsItsTwin(t *testing.T) {
	needAssembly(t)
	r := seeded()
	for _, typ := range []Type{F16, F32} {
		for range 300 {
			arena := noise(r, typ, arenaBytes)
			for op := range Move + 1 {
				got, want := slices.Clone(arena), slices.Clone(arena)
				w := Walk{1 + r.IntN(4), 1 + r.IntN(448/typ.Size())}
				d, a, b := randomPlace(r), randomPlace(r), randomPlace(r)
				wantFinite := applyPortable(op, typ, w, new(d.in(want)), new(a.in(want)), new(b.in(want)))
				finite := Apply(op, typ, w, d.in(got), a.in(got), b.in(got))
				requireSameBits(t, typ, want, got, opNames[op], w, d, a, b)
				require.Equal(t, wantFinite, finite, opNames[op])
			}
		}
	}
}

func TestOneSourceOperationsEqualTheirTwinsEverywhere(t *testing.T) {
	needAssembly(t)
	for typ, src := range map[Type][]byte{F16: every16(), F32: sweep32(1<<14 - 1)} {
		for op := Exp; op <= Move; op++ {
			want := contiguous(make([]byte, len(src)))
			applyPortable(op, typ, Walk{1, len(src) / typ.Size()}, &want, new(contiguous(src)), nil)
			requireSameBits(t, typ, want.Mem, mapped(op, typ, src), opNames[op])
		}
	}
}

// A repeat leaves Exp's fast path at its first large argument, so here repeats are short.
func TestExpEqualsItsTwinInShortRepeats(t *testing.T) {
	needAssembly(t)
	const repeat = 7 * blockBytes
	src := Operand{sweep32(1<<12 - 1), blockBytes, repeat}
	w := Walk{len(src.Mem) / repeat, repeat / 4}
	got, want := Operand{make([]byte, len(src.Mem)), blockBytes, repeat}, Operand{make([]byte, len(src.Mem)), blockBytes, repeat}
	applyPortable(Exp, F32, w, &want, &src, nil)
	Apply(Exp, F32, w, got, src, Operand{})
	requireSameBits(t, F32, want.Mem, got.Mem, "Exp")
}

func TestReduceEqualsItsTwin(t *testing.T) {
	needAssembly(t)
	r := seeded()
	for range 400 {
		typ := pick(r, F16, F32)
		arena, lanes := noise(r, typ, arenaBytes), repeatBytes/typ.Size()
		if r.IntN(2) == 0 { // noise alone has a NaN in most repeats
			Random(typ, arena, r.Uint64(), 0, -3000, 4000)
		}
		for range 20 {
			got, want := slices.Clone(arena), slices.Clone(arena)
			op, w, group := pick(r, Add, Max, Min), Walk{1 + r.IntN(5), 1 + r.IntN(lanes)}, pick(r, lanes/8, lanes)
			stride, src := pick(r, 0, 4, 32, 64), randomPlace(r)
			bits := pick(r, nil, someBits(r, w.Lanes))
			wantFinite := reducePortable(op, typ, w, bits, group, want, stride, new(src.in(want)))
			finite := Reduce(op, typ, w, bits, group, got, stride, src.in(got))
			requireSameBits(t, typ, want, got, opNames[op], w, bits, group, src)
			require.Equal(t, wantFinite, finite)
		}
	}
}

func TestCastEqualsItsTwin(t *testing.T) {
	needAssembly(t)
	r := seeded()
	for _, types := range [][2]Type{{F16, F32}, {BF16, F32}, {F32, F16}, {F32, BF16}} {
		from, to := types[0], types[1]
		sources := [][]byte{every16(), sweep32(1<<15 - 1)}
		for n := range 100 {
			sources = append(sources, noise(r, from, n*from.Size()))
		}
		for _, mode := range []Round{Rint, Away} {
			for _, src := range sources {
				n := len(src) / from.Size()
				got := slices.Repeat([]byte{0xaa}, (n+16)*to.Size())
				want := slices.Clone(got)
				require.Equal(t, castPortable(want, to, src, from, n, mode), Cast(got, to, src, from, n, mode))
				requireSameBits(t, to, want, got, typeNames[from], mode, n)
			}
		}
	}
}

func TestPairsOfStripsEqualTheirTwin(t *testing.T) {
	if !multipliesPairs {
		t.Skip("this host lacks AVX-512")
	}
	r := seeded()
	for range 300 {
		p := product{in: pick(r, F16, BF16, F32), m: 1 + r.IntN(30), k: 1 + r.IntN(20)}
		special := r.IntN(3) == 0
		operand := func(typ Type, elements int) []byte {
			b := noise(r, typ, elements*typ.Size())
			if !special {
				Random(typ, b, r.Uint64(), 0, -3, 4)
			}
			return widen(new([]byte), b, typ)
		}
		a, b0, b1 := operand(p.in, p.m*(p.k+r.IntN(3))), operand(p.in, p.k*stripCols), operand(p.in, p.k*stripCols)
		second := (p.m + 1) * stripRowBytes // a row after each strip must stay as it is
		got := operand(F32, 2*second/4)
		want := slices.Clone(got)
		accumulatePortable(want, a, b0, p.m, p.k)
		accumulatePortable(want[second:], a, b1, p.m, p.k)
		p.accumulatePair(got, got[second:], a, b0, b1)
		requireSameBits(t, F32, want, got, typeNames[p.in], p.m, p.k)
	}
}

func TestUniformEqualsItsTwin(t *testing.T) {
	needAssembly(t)
	r := seeded()
	for range 50 {
		u := newUniform(pick(r, F16, BF16, F32), pick[float32](r, -3, -1e-44, 0), pick[float32](r, 0, 1e-44, 0.7, 1e38))
		u.start, u.salt = r.Uint32(), r.Uint32()
		want, got := make([]byte, 4096), make([]byte, 4096)
		u.fillPortable(want)
		u.fillSIMD(got)
		requireSameBits(t, F32, want, got, u)
	}
}

// The checksum says nothing of correctness. It shows that all hosts agree, which no test on one host can.
func TestBitsAreTheSameOnEveryHost(t *testing.T) {
	sum := crc32.NewIEEE()
	for _, typ := range []Type{F16, F32} {
		dst, ordinary := make([]byte, 1<<16), make([]byte, 1<<16)
		Random(typ, ordinary, 1, 0, -9.3, 20.1)
		for _, a := range [][]byte{ordinary, sweep32(1<<18 - 1)[:1<<16]} {
			for op := range Move + 1 {
				Random(typ, dst, uint64(op), 0, -2, 3)
				Apply(op, typ, Walk{1, len(dst) / typ.Size()}, contiguous(dst), contiguous(a), contiguous(ordinary))
				sum.Write(dst)
			}
			Reduce(Add, typ, Walk{256, 49}, nil, repeatBytes/typ.Size(), dst, 4, contiguous(a))
			Mmad(new(Scratch), dst[1024:], a, ordinary, typ, F32, 20, 40, 70, true)
			sum.Write(dst)
			for to := F16; to <= U64; to++ {
				for mode := range Odd + 1 {
					sum.Write(cast(to, a, typ, mode))
				}
			}
		}
	}
	assert.Equal(t, uint32(0x84948b18), sum.Sum32())
}
