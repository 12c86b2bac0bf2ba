package ordering

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

// scores are whole numbers, with ties.
func scores(r *rand.Rand, count int) []float64 {
	return each(count, func(int) int { return r.IntN(400) - 200 })
}

// ranked lists the places of some scores from the largest down, or from the smallest up, and equal ones in their order.
func ranked(scores []float64, isSmallest bool) []int {
	places := make([]int, len(scores))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int {
		if isSmallest {
			a, b = b, a
		}
		return cmp.Compare(scores[b], scores[a])
	})
	return places
}

func checkSort[T Element](t *testing.T, chipName string, group, repeats int, isFullSort bool) *bench {
	t.Helper()
	const firstIndex = 65500 // so that both halves of an index count
	b, n, soc := &bench{}, group*repeats, simtest.Device(t, chipName).Chip()
	given := scores(rand.New(rand.NewPCG(1, uint64(repeats))), n)
	src, index := holding[T](b, given), holding[uint32](b, each(n, func(i int) int { return firstIndex + i }))
	values, indices := roomFor[T](b, n), roomFor[uint32](b, n)
	b.run(t, chipName, func() {
		sorted := scratch[T](b, GetSortLen[T](b.Core, n)*SizeOf[T]())
		concat := Concat(src.ub(), scratch[T](b, GetConcatTmpSize(soc, n, SizeOf[T]())), repeats)
		b.PipeBarrier(PIPE_V)
		Sort(sorted, concat, index.ub(), scratch[T](b, GetSortTmpSize(soc, n, SizeOf[T]())), repeats, isFullSort)
		b.PipeBarrier(PIPE_V)
		Extract(values.ub(), indices.ub(), sorted, repeats)
	})
	if isFullSort {
		group = n
	}
	var wantValues, wantIndices []float64
	for first := 0; first < n; first += group {
		for _, place := range ranked(given[first:][:group], false) {
			wantValues, wantIndices = append(wantValues, given[first+place]), append(wantIndices, float64(firstIndex+first+place))
		}
	}
	require.Equal(t, wantValues, values.values(), "%d repeats on %s", repeats, chipName)
	require.Equal(t, wantIndices, indices.values(), "%d repeats on %s", repeats, chipName)
	return b
}

func TestSort(t *testing.T) {
	for chipName, group := range map[string]int{"a2": 32, "310p": 16} {
		for _, repeats := range []int{1, 2, 3, 4, 5, 7, 15, 16, 17, 21, 64, 67} {
			checkSort[float32](t, chipName, group, repeats, true)
			checkSort[Half](t, chipName, group, repeats, true)
		}
		checkSort[Half](t, chipName, group, 5, false)
	}
}

// 21 groups become 6 lists, 2 and 1. The vendor's Sort merges and copies so in those rounds.
func TestStepsOfSort(t *testing.T) {
	assert.Equal(t, map[isa.Op]int{isa.Sort32: 1, isa.MrgSort: 1 + 2 + 1, isa.DataCopy: 1 + 2 + 1 + 1, isa.GatherMask: 2},
		checkSort[float32](t, "a2", 32, 21, true).vectorPipe)
}

func TestMergeStopsAtTheFirstListThatIsUsedUp(t *testing.T) {
	for _, chipName := range []string{"a2", "310p"} {
		b, group := &bench{}, map[string]int{"a2": 32, "310p": 16}[chipName]
		// The first list counts down in ones from 100, and the second in twos from 99.5.
		given := make([]float64, 2*group)
		for i := range group {
			given[i], given[group+i] = float64(100-i), 99.5-float64(2*i)
		}
		src, index := holding[float32](b, given), holding[uint32](b, counting(2*group))
		var taken [4]int
		b.run(t, chipName, func() {
			lists := scratch[float32](b, 1024)
			concat := Concat(src.ub(), scratch[float32](b, 1024), 2)
			b.PipeBarrier(PIPE_V)
			Sort(lists, concat, index.ub(), LocalTensor[float32]{}, 2, false)
			b.PipeBarrier(PIPE_V)
			taken = MrgSortLists(scratch[float32](b, 1024), MrgSortSrcList[float32]{lists, lists.At(GetSortOffset[float32](b.Core, group))},
				MrgSort4Info{ElementLengths: [4]int{10, group}, IfExhaustedSuspension: true, ValidBit: 3, RepeatTimes: 1})
		})
		assert.Equal(t, [4]int{10, 5}, taken, chipName) // 91 comes after 91.5
	}
}

func checkTopK[T Element](t *testing.T, chipName string, r *rand.Rand, p TopKProblem, finishedRow int) *bench {
	t.Helper()
	p.DataTypeSize = SizeOf[T]()
	b, soc, about := &bench{}, simtest.Device(t, chipName).Chip(), fmt.Sprintf("%+v on %s", p, chipName)
	tiling, err := TopKTilingFunc(soc, p)
	require.NoError(t, err)
	valuePitch, indexPitch, labels := AlignUp(p.K, 32/p.DataTypeSize), AlignUp(p.K, 8), p.Inner
	if p.IsSmall {
		valuePitch, indexPitch, labels = p.K, p.K, p.Outter*p.Inner
	}
	given, label := scores(r, p.Outter*p.Inner), func(i int) int { return 70000 - 3*(i%labels) }
	src, srcIndex := holding[T](b, given), holding[int32](b, each(labels, label))
	flags := make([]float64, p.Outter)
	if finishedRow >= 0 {
		flags[finishedRow] = 1
	}
	finish := holding[uint8](b, flags)
	values, indices := roomFor[T](b, p.Outter*valuePitch), roomFor[int32](b, p.Outter*indexPitch)
	b.run(t, chipName, func() {
		params := TopKParams{Outter: p.Outter, Inner: p.Inner, N: p.Inner, IsSmall: p.IsSmall, IsSmallest: p.IsSmallest,
			SharedTmpBuffer: scratch[uint8](b, GetTopKTmpSize(soc, p))}
		if p.IsInitIndex {
			params.SrcIndex = srcIndex.ub()
		}
		if finishedRow >= 0 {
			params.Finish = finish.ub()
		}
		TopK(values.ub(), indices.ub(), src.ub(), p.K, tiling, params)
	})
	gotValues, gotIndices := values.values(), indices.values()
	for row := range p.Outter {
		places := ranked(given[row*p.Inner:][:p.Inner], p.IsSmallest)
		require.Equal(t, each(p.K, func(i int) int { return int(given[row*p.Inner+places[i]]) }), gotValues[row*valuePitch:][:p.K], about)
		require.Equal(t, each(p.K, func(i int) int {
			switch {
			case row == finishedRow:
				return p.Inner
			case p.IsInitIndex:
				return label(row*p.Inner + places[i])
			}
			return places[i]
		}), gotIndices[row*indexPitch:][:p.K], about)
	}
	return b
}

func TestTopK(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		p := TopKProblem{Inner: 32 * (1 + r.IntN(1<<r.IntN(7))), Outter: 1 + r.IntN(3), IsInitIndex: r.IntN(2) == 0, IsSmallest: r.IntN(2) == 0}
		finishedRow := r.IntN(p.Outter+1) - 1
		if p.IsSmall = r.IntN(3) == 0; p.IsSmall {
			p.Inner, p.Outter, finishedRow = 32, 1+r.IntN(20), -1
		}
		p.K = 1 + r.IntN(min(p.Inner, 1<<r.IntN(10)))
		for _, chipName := range []string{"a2", "310p"} {
			checkTopK[float32](t, chipName, r, p, finishedRow)
			checkTopK[Half](t, chipName, r, p, finishedRow)
		}
	}
	checkTopK[float32](t, "a2", r, TopKProblem{Inner: 4096, Outter: 1, K: 4096}, -1)
}

// Of 704 scores, 512 are merged by fours in two rounds. Lists of 128, 32 and 32 then join them, as in the vendor's TopK.
func TestStepsOfTopK(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	assert.Equal(t, map[isa.Op]int{isa.Sort32: 1, isa.MrgSort: 2 + 3, isa.DataCopy: 1 + 2, isa.GatherMask: 2},
		checkTopK[float32](t, "a2", r, TopKProblem{Inner: 704, Outter: 1, K: 8, IsInitIndex: true}, -1).vectorPipe)
	assert.Equal(t, map[isa.Op]int{isa.Sort32: 1, isa.GatherMask: 2},
		checkTopK[Half](t, "a2", r, TopKProblem{Inner: 32, Outter: 50, K: 8, IsInitIndex: true, IsSmall: true}, -1).vectorPipe)
}

func TestFaultsOfSorting(t *testing.T) {
	type f32 = LocalTensor[float32]
	problem := TopKProblem{Inner: 64, Outter: 2, K: 4, DataTypeSize: 4}
	topK := func(k int, p TopKParams) func(*bench, f32, f32, f32) {
		return func(b *bench, x, y, z f32) {
			tiling, _ := TopKTilingFunc(b.Chip(), problem)
			if p.N == 0 {
				p.N, p.SharedTmpBuffer = 64, scratch[uint8](b, GetTopKTmpSize(b.Chip(), problem)-32)
			}
			TopK(x, ReinterpretCast[int32](y), z, k, tiling, p)
		}
	}
	finds(t, "a2", diag.TmpTooSmall, "1280 B", topK(4, TopKParams{Outter: 2, Inner: 64}))
	finds(t, "a2", diag.Parameter, "the tiling is not one for the first 5", topK(5, TopKParams{Outter: 2, Inner: 64, N: 64}))
	finds(t, "a2", diag.Parameter, "n is 3", topK(4, TopKParams{Outter: 2, Inner: 64, N: 3}))
	finds(t, "a2", diag.Parameter, "inner is 60", topK(4, TopKParams{Outter: 2, Inner: 60, N: 60}))
	finds(t, "310b", diag.Parameter, "TopK", topK(4, TopKParams{Outter: 2, Inner: 64, N: 64}))
	finds(t, "a2", diag.Parameter, "repeatTime is 256", func(_ *bench, x, y, z f32) { Sort(x, y, ReinterpretCast[uint32](z), z, 256, true) })
	finds(t, "a2", diag.OperandOverlap, "scratch", func(_ *bench, x, y, z f32) { Sort(x, y, ReinterpretCast[uint32](z), x, 2, true) })
	finds(t, "a2", diag.Parameter, "validBit is 1", func(_ *bench, x, y, _ f32) {
		MrgSort(x, MrgSortSrcList[float32]{y}, MrgSort4Info{ValidBit: 1, RepeatTimes: 1})
	})
	// A row that the kernel has not padded to Inner is sorted with whatever follows it.
	finds(t, "a2", diag.UninitEscapes, "never written", func(b *bench, x, y, _ f32) {
		row := scratch[float32](b, 256)
		Duplicate(row, 1, 60)
		b.PipeBarrier(PIPE_V)
		tiling, _ := TopKTilingFunc(b.Chip(), problem)
		TopK(x, ReinterpretCast[int32](y), row, 4, tiling, TopKParams{Outter: 1, Inner: 64, N: 60, SharedTmpBuffer: scratch[uint8](b, 1280)})
	})

	_, err := TopKTilingFunc(simtest.Device(t, "a2").Chip(), TopKProblem{Inner: 64, Outter: 1, K: 65, DataTypeSize: 2})
	assert.ErrorContains(t, err, "k is 65")
}
