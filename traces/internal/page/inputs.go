package page

import (
	"cmp"
	"iter"
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// writers has, for each block of a core's memories, one more than the place in its program of the last bar to write it.
type writers [isa.NumSpaces][]int32

// linkInputs follows the data through one core's program. Timing alone would lose its trail wherever a result was there
// before its reader came.
func linkInputs(program []bar) {
	var written writers
	var accesses []isa.Access
	var inputs []*bar
	for i := range program {
		b := &program[i]
		accesses, inputs = b.footprint(accesses[:0]), inputs[:0]
		for _, a := range accesses { // reads come first
			switch {
			case a.Buffer.Space == isa.GM && a.Mode == isa.Read:
				b.load = b
			case a.Buffer.Space == isa.GM:
			case a.Mode == isa.Read:
				inputs = written.appendWriters(inputs, a, program)
			default:
				written.note(a, i)
			}
		}
		// The newest load comes first: that leads from a sum to its latest term, and not to a constant.
		slices.SortFunc(inputs, func(x, y *bar) int {
			return cmp.Or(cmp.Compare(indexOf(y.load), indexOf(x.load)), cmp.Compare(y.Index, x.Index))
		})
		if copy(b.inputs[:], slices.Compact(inputs)) > 0 && b.load == nil {
			b.load = inputs[0].load
		}
	}
}

func indexOf(b *bar) int64 {
	if b == nil {
		return -1
	}
	return b.Index
}

func (b *bar) footprint(accesses []isa.Access) []isa.Access {
	if form := b.Shape.Op.Form(); form == isa.FormSync || form == isa.FormScalar {
		return accesses
	}
	// A slice keeps no lists of addresses, and an instruction that had some may lack an operand.
	return slices.DeleteFunc(b.Instr().Footprint(accesses), func(a isa.Access) bool { return a.Buffer == nil })
}

func (w *writers) note(a isa.Access, place int) {
	for burst := range w.bursts(a) {
		for i := range burst {
			burst[i] = int32(place) + 1
		}
	}
}

func (w *writers) appendWriters(found []*bar, a isa.Access, program []bar) []*bar {
	var previous int32
	for burst := range w.bursts(a) {
		for _, writer := range burst {
			if writer != previous && writer > 0 {
				found, previous = append(found, &program[writer-1]), writer
			}
		}
	}
	return found
}

// bursts yields the blocks of each of an access's.
func (w *writers) bursts(a isa.Access) iter.Seq[[]int32] {
	blocks := &w[a.Buffer.Space]
	if lacking := a.End()/isa.BlockBytes + 1 - len(*blocks); lacking > 0 {
		*blocks = append(*blocks, make([]int32, lacking)...)
	}
	return func(yield func([]int32) bool) {
		for i := range a.Count {
			at := a.Addr + i*a.Stride
			if !yield((*blocks)[at/isa.BlockBytes : (at+a.Bytes-1)/isa.BlockBytes+1]) {
				return
			}
		}
	}
}
