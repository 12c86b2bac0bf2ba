package pipeline

// A moment is a [Moment] in one word: the index, then the core, then the phase.
type moment int64

const phaseBits, coreBits = 3, 12

func firstMoment(core int) moment { return moment(core) << phaseBits }

// next is the same phase of the core's next instruction.
func (m moment) next() moment { return m + 1<<(coreBits+phaseBits) }

func (m moment) unpack() Moment {
	return Moment{
		Index: int64(m >> (coreBits + phaseBits)),
		Core:  int32(m >> phaseBits & (1<<coreBits - 1)),
		Phase: Phase(m & (1<<phaseBits - 1)),
	}
}

// A mark is a time, with the moment that it came from.
type mark struct {
	time Time
	from moment
}

func later(a, b mark) mark {
	if b.time > a.time {
		return b
	}
	return a
}
