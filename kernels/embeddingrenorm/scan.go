package embeddingrenorm

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// The scalar work of testing whether an index is in the core's stripe, and of finding its bit in the bitmap.
const stripeOps, bitOps = 2, 6

// A scanner finds the rows that are this core's to do.
type scanner[I int32 | int64] struct {
	*tiling
	k        *Core
	global   GlobalTensor[I]
	queue    TQue[I]
	from, to int // the stripe, within a period
	seen     LocalTensor[uint32]
	// The vector scan's temporaries.
	place, clamped LocalTensor[int32]
	inStripe       LocalTensor[uint8]
}

func newScanner[I int32 | int64](k *Core, pipe *TPipe, t *tiling, buffers int) scanner[I] {
	s := scanner[I]{tiling: t, k: k, global: Global[I](k, "indices")}
	s.from, s.to = kit.Share(k, t.stripedRows(), t.grain)
	s.queue = NewTQue[I](pipe, "indices", VECIN, buffers, s.scanChunk*SizeOf[I]())
	return s
}

func (s *scanner[I]) copyIn(chunk kit.Tile) {
	local := s.queue.AllocTensor()
	kit.Load(s.k, local, s.global, chunk)
	s.queue.EnQue(local)
}

// ownRows yields each indexed row of the core's stripes, once.
func ownRows[I int32 | int64](k *Core, pipe *TPipe, t *tiling) iter.Seq[int] {
	s := newScanner[I](k, pipe, t, 1)
	s.seen = NewTBuf[uint32](pipe, "seen", VECCALC, t.seenBytes).Get()
	if t.vectorScan {
		s.place = NewTBuf[int32](pipe, "place", VECCALC, s.scanChunk*4).Get()
		s.clamped = NewTBuf[int32](pipe, "clamped", VECCALC, s.scanChunk*4).Get()
		s.inStripe = NewTBuf[uint8](pipe, "inStripe", VECCALC, s.scanChunk/8).Get()
	}
	return s.scan
}

func (s *scanner[I]) scan(yield func(int) bool) {
	for first, rows := range kit.Steps(0, s.rows, s.windowPeriods<<s.periodBits) {
		Duplicate(s.seen, 0, s.seenBytes/4)
		yieldNew := func(row int) bool {
			return row < first || row >= first+rows || !s.firstSight(row-first) || yield(row)
		}
		for offset, n := range kit.Steps(0, s.indices, s.scanChunk) {
			if !s.chunk(offset, n, yieldNew) {
				return
			}
		}
	}
}

// chunk yields those of n indices that are in the stripe, and reports whether more are wanted.
func (s *scanner[I]) chunk(offset, n int, yield func(int) bool) (more bool) {
	s.copyIn(kit.Span(offset, n))
	local, more := s.queue.DeQue(), true

	if s.vectorScan {
		count := s.pick(s.place, local, n)
		s.queue.FreeTensor(local)
		for i := 0; i < count && more; i++ {
			more = yield(s.place.GetValue(i).Int())
		}
		return more
	}
	for i := 0; i < n && more; i++ {
		s.k.Scalar(stripeOps)
		row := local.GetValue(i).Int()
		if place := row % (1 << s.periodBits); place >= s.from && place < s.to {
			more = yield(row)
		}
	}
	s.queue.FreeTensor(local)
	return more
}

// pick packs the indices that are in the stripe. Integers compare only for equality, so it asks whether clamping an
// index's place in its period to the stripe leaves it as it is.
func (s *scanner[I]) pick(dst LocalTensor[int32], indices LocalTensor[I], n int) (count int) {
	rows := ReinterpretCast[int32](indices)
	if s.wideIndices {
		Cast(rows, indices, CAST_NONE, n)
	}
	whole := AlignUp(n, kit.Lanes) // Compare takes whole repeats
	if n < whole {
		Duplicate(s.place, 0, whole)
	}
	place := ReinterpretCast[uint32](s.place)
	ShiftLeft(place, ReinterpretCast[uint32](rows), 32-s.periodBits, n)
	ShiftRight(place, place, 32-s.periodBits, n)
	Maxs(s.clamped, s.place, s.from, whole)
	Mins(s.clamped, s.clamped, s.to-1, whole)
	Compare(s.inStripe, s.place, s.clamped, EQ, whole)
	return pack(dst, rows, s.inStripe, n)
}

// pack sets dst to those of n elements whose bits are set, and waits for their number.
func pack(dst, src LocalTensor[int32], bits LocalTensor[uint8], n int) int {
	oneRepeat := GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1}
	return GatherMask(dst, src, ReinterpretCast[uint32](bits), true, n, oneRepeat).Get().Int()
}

// firstSight marks a row, counted from the start of the window, and reports whether it was unmarked.
func (s *scanner[I]) firstSight(row int) bool {
	s.k.Scalar(bitOps)
	slot := row>>s.periodBits*(s.to-s.from) + row%(1<<s.periodBits) - s.from
	word, bit := s.seen.GetValue(slot/32).Int(), 1<<(slot%32)
	if word&bit != 0 {
		return false
	}
	s.seen.SetValue(slot/32, Int(word|bit))
	return true
}
