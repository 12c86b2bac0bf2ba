package kernel

import (
	"github.com/aicoresim/aicoresim/cxx/internal/wire"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// The wire forms of operands. include/aicoresim/wire.h has the other half.

// The bits of a view's format, above its element type.
const (
	inGM = 1 << (8 + iota)
	bypassesL2
	inUB
	absent

	anywhere = inGM | inUB
)

// ReadView reads a tensor: a buffer's number or a pointer into GM, an offset from there, and a format.
func ReadView(b *Block, s *wire.Stream) devkit.View {
	base, offsetBytes, format := s.Int(), s.Int(), s.Int()
	dtype := tensor.DType(format)
	if format&inGM != 0 {
		if format&anywhere == anywhere && base >= firstLocal {
			return b.onChip(spaceOf(base), int(uint32(base)), dtype)
		}
		return b.inGM(base, int(offsetBytes), dtype).WithL2Bypass(format&bypassesL2 != 0)
	}
	if format&inUB != 0 {
		return b.onChip(isa.UB, int(uint32(base)), dtype)
	}
	if int(base) >= len(b.buffers) || b.buffers[base].Buffer == nil {
		b.unassigned = b.unassigned || format&absent == 0
		return b.core.View(nil, 0, dtype)
	}
	local := &b.buffers[base]
	if local.missing {
		b.missing = local
	}
	return b.core.ViewOf(local.Buffer, tensor.Uint8).At(int(offsetBytes)).As(dtype)
}

func (b *Block) inGM(pointer int64, offsetBytes int, dtype tensor.DType) devkit.View {
	allocation, pointerBytes, fault := b.launcher.host.Resolve(pointer)
	if fault != nil {
		fault.Site = b.core.Here()
		b.core.Machine().Fail(*fault)
	}
	if allocation.Role == memory.Resident {
		allocation.Type = dtype
	}
	return b.core.ViewOf(&allocation.Buffer, tensor.Uint8).At(pointerBytes + offsetBytes).As(dtype)
}

// HasOperands reports whether the call whose views were just read is for this core. Every core of a mixed kernel runs
// all of its source, and the vendor's compiler drops the calls on memories that a core lacks.
func HasOperands(b *Block) bool {
	if b.missing == nil {
		if b.unassigned {
			b.core.Fail(diag.Parameter, "take it from AllocTensor, DeQue or Get, after InitBuffer for its queue or TBuf",
				"the call is given a LocalTensor that was never assigned")
		}
		return true
	}
	if !b.core.Machine().Mixed {
		b.failMissing(b.missing)
	}
	b.missing, b.unassigned = nil, false
	return false
}

// ReadScalar reads a type, the bits of a value of it, and whether the block's arithmetic has made Inf or NaN so far.
func ReadScalar(b *Block, s *wire.Stream) devkit.Scalar {
	dtype, bits, raised := tensor.DType(s.Int()), uint64(s.Int()), s.Bool()
	doubt := b.overflow.doubtOf(dtype, bits)
	if raised && !doubt.Overflowed() {
		return b.core.ComputedScalar(dtype, bits, b.lastRead)
	}
	return b.core.ScalarFromBits(dtype, bits, doubt)
}

// ReadExtent reads a count, or into r a mask with its repeats.
func ReadExtent(s *wire.Stream, r *devkit.Repeat) devkit.Extent {
	count := int(s.Int())
	if isRepeat := s.Bool(); !isRepeat {
		return devkit.Count(count)
	}
	strides := func() devkit.Strides { return devkit.Stride(int(s.Int()), int(s.Int())) }
	*r = devkit.Repeat{
		Mask: count, MaskBits: [2]uint64{uint64(s.Int()), uint64(s.Int())}, KeepMask: s.Bool(), Times: int(s.Int()),
		Dst: strides(), Src0: strides(), Src1: strides(),
	}
	return devkit.Repeats(r)
}
