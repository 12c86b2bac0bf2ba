package embeddingrenorm

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

const (
	// keyOffset makes the bits of a row's number those of a normal float32, which sorts as the number does.
	keyOffset = 1 << 23
	// maxSortedRows leaves room for that below infinity.
	maxSortedRows = 0x7f000000 - keyOffset
	// maxKept and maxSortChunk together are within the 255 repeats of a Sort.
	maxKept, maxSortChunk = 4096, 2048
	perBlock, perSort     = 8, 32
	// chunkOps is the scalar work of finding a chunk, and room for its rows.
	chunkOps = 6
)

// capacity is the length of the list: the rows that are kept, those of a chunk, and padding.
func (t *tiling) capacity() int { return t.kept + t.scanChunk + kit.Lanes }

// sortBytes is the room for the list's records twice over, with a block between.
func (t *tiling) sortBytes() int { return (4*t.capacity() + perBlock) * 4 }

// A sorter is a [scanner] that leaves the scalar unit no work for an index: the vector unit lists the core's indices,
// sorts them, and drops the repeats. If more rows remain than the list keeps, it takes the last and scans again.
type sorter[I int32 | int64] struct {
	scanner[I]
	list LocalTensor[int32]
	// spare holds nothing from one call to the next, so the rows' arithmetic has it too.
	spare LocalTensor[float32]
	// The rows from done on have been yielded. That number also pads the list.
	done int
}

// sortedRows yields each indexed row of the core's stripes once, from the last to the first.
func sortedRows[I int32 | int64](k *Core, pipe *TPipe, t *tiling, spare LocalTensor[float32]) iter.Seq[int] {
	s := sorter[I]{scanner: newScanner[I](k, pipe, t, 2), spare: spare, done: t.rows}
	s.list = NewTBuf[int32](pipe, "list", VECCALC, t.capacity()*4).Get()
	s.place = ReinterpretCast[int32](spare)
	s.clamped = s.place.At(t.scanChunk + kit.Lanes)
	s.inStripe = ReinterpretCast[uint8](s.clamped.At(t.scanChunk))
	return func(yield func(int) bool) {
		for more := true; more; {
			var rows int
			rows, more = s.fill()
			for i := range rows {
				if s.done = s.list.GetValue(i).Int(); !yield(s.done) {
					return
				}
			}
		}
	}
}

// fill scans the indices, and lists the last rows before done. It reports whether it had to leave some out.
func (s *sorter[I]) fill() (length int, more bool) {
	Duplicate(s.list, s.done, s.capacity())
	chunks := func(yield func(kit.Tile) bool) {
		for offset, n := range kit.Steps(0, s.indices, s.scanChunk) {
			if !yield(kit.Span(offset, n)) {
				return
			}
		}
	}
	kit.Prefetch(chunks, 2, s.copyIn, func(chunk kit.Tile) {
		s.k.Scalar(chunkOps)
		local := s.queue.DeQue()
		picked := ReinterpretCast[int32](local)
		count := s.pick(picked, local, chunk.Cols)
		if length+count+perBlock > s.capacity() {
			if length = s.sortAndDropRepeats(length); length > s.kept {
				Duplicate(s.list.At(s.kept), s.done, s.capacity()-s.kept)
				length, more = s.kept, true
			}
			length = AlignUp(length, perBlock)
		}
		if count > 0 {
			Mins(s.list.At(length), picked, s.done, count)
			length += AlignUp(count, perBlock)
		}
		s.queue.FreeTensor(local)
	})
	if length = s.sortAndDropRepeats(length); more {
		length = min(length, s.kept) // beyond that, rows are missing
	}
	return length, more
}

// sortAndDropRepeats keeps what is less than its predecessor, and returns the new length. Padding sorts to the front,
// and there is always some, so the first row has a predecessor too.
func (s *sorter[I]) sortAndDropRepeats(length int) int {
	n := AlignUp(length+1, kit.Lanes)
	keys, records, tmp := ReinterpretCast[float32](s.list), s.spare, s.spare.At(2*n+perBlock)
	Adds(s.list, s.list, keyOffset, n)
	Sort(records, keys, ReinterpretCast[uint32](s.list), tmp, n/perSort, true)
	Duplicate(ReinterpretCast[int32](records.At(2*n)), s.done+keyOffset, perBlock)

	const recordBytes = 8
	offsets, next := ReinterpretCast[int32](tmp), tmp.At(n)
	CreateVecIndex(offsets, 0, perBlock)
	Muls(offsets, offsets, recordBytes, perBlock)
	for have := perBlock; have < n; have *= 2 {
		Adds(offsets.At(have), offsets, have*recordBytes, min(have, n-have))
	}
	Gather(keys, records, ReinterpretCast[uint32](offsets), 0, n)
	Gather(next, records, ReinterpretCast[uint32](offsets), recordBytes, n)
	Compare(ReinterpretCast[uint8](records), next, keys, LT, n)

	rows := ReinterpretCast[int32](next)
	Adds(rows, rows, -keyOffset, n)
	Duplicate(s.list, s.done, n)
	return pack(s.list, rows, ReinterpretCast[uint8](records), n)
}
