package formula

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

// The host's figures are the vendor's to the byte, since a kernel's tiling follows from them. Some are more than the
// call uses, and with the maximum of some it still works in two chunks.

// A Query is what the host knows of a call.
type Query struct {
	// Chip matters to Round and Power alone.
	Chip               *chip.Chip
	Elements, TypeSize int
	IsReuseSource      bool
}

func (q Query) times(liveNodes perType) frame.Sizes {
	return frame.SizesOf(liveNodes.of(q.TypeSize), q.Elements*q.TypeSize)
}

// Sizes gives the scratch of the call of that name. For Power, see [PowerSizes].
func Sizes(name string, q Query) frame.Sizes {
	f := functions[name]
	switch {
	case f.sizes != nil:
		return f.sizes(q)
	case f.liveNodes != nil:
		return q.times(*f.liveNodes)
	case f.reusesSource && q.IsReuseSource:
		f.tmpBytes.wide -= floatBytes
	}
	return q.times(perType{f.tmpBytes.narrow / 2, f.tmpBytes.wide / floatBytes})
}

// PowerSizes is [Sizes] for Power, whose base or exponent may be a scalar.
func PowerSizes(q Query, isInteger, hasScalar bool) frame.Sizes {
	temps := powerTemps(q.Chip, q.TypeSize, isInteger, hasScalar)
	s := frame.SizesOf(temps, q.Elements*floatBytes)
	if q.TypeSize != floatBytes && !isInteger {
		s.LiveNodes *= 2
	}
	if !isInteger {
		s.ExtraBytes = isa.RepeatBytes
		s.MaxBytes, s.MinBytes = s.MaxBytes+s.ExtraBytes, s.MinBytes+s.ExtraBytes
	}
	return s
}

func geluSizes(q Query) frame.Sizes { return frame.SizesOf(3, q.Elements*floatBytes) }

func reGluSizes(q Query) frame.Sizes {
	if q.TypeSize == floatBytes {
		return frame.SizesOf(1, 0)
	}
	return q.times(perType{narrow: 6})
}

func expSizes(q Query) frame.Sizes {
	temps := perType{4, 3}
	if q.IsReuseSource {
		temps.wide--
	}
	s := frame.SizesOf(temps.of(q.TypeSize), q.Elements*floatBytes)
	s.LiveNodes = perType{8, 3}.of(q.TypeSize)
	return s
}

func log2Sizes(q Query) frame.Sizes {
	s := frame.SizesOf(perType{1, 0}.of(q.TypeSize), q.Elements*floatBytes)
	s.LiveNodes *= 2
	return s
}

func acoshSizes(q Query) frame.Sizes {
	s := q.times(perType{2, 1})
	s.MaxBytes = max(s.LiveNodes*q.Elements, isa.RepeatBytes) * q.TypeSize
	return s
}

func lgammaSizes(q Query) frame.Sizes {
	liveNodes := perType{26, 8}
	if q.IsReuseSource {
		liveNodes.wide--
	}
	s := q.times(liveNodes)
	s.LiveNodes = perType{13, 8}.of(q.TypeSize)
	return s
}

func roundSizes(q Query) frame.Sizes {
	if roundsFloats(q.Chip) {
		return q.times(perType{1, 0})
	}
	return q.times(perType{2, 1})
}

func clampSizes(q Query) frame.Sizes {
	lanes := perType{128, 64}.of(q.TypeSize)
	return frame.Sizes{MaxBytes: max(q.Elements, lanes), MinBytes: lanes, LiveNodes: 1}
}

func axpySizes(q Query) frame.Sizes {
	s := q.times(perType{4, 0})
	s.LiveNodes = max(s.LiveNodes, 1)
	return s
}
