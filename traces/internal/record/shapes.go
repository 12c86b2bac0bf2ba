package record

import (
	"github.com/aicoresim/aicoresim/isa"
)

// Shapes stores each distinct instruction once. One is several times the size of a slice, and a kernel repeats a few.
type Shapes struct {
	instrs  map[isa.Instr]*isa.Instr
	buffers map[isa.Buffer]*isa.Buffer
	images  map[isa.ImageParams]*isa.ImageParams
}

// NewShapes returns an empty store.
func NewShapes() *Shapes {
	return &Shapes{
		instrs: map[isa.Instr]*isa.Instr{}, buffers: map[isa.Buffer]*isa.Buffer{},
		images: map[isa.ImageParams]*isa.ImageParams{},
	}
}

// of returns the stored instruction that differs from instr at most in its addresses and values.
func (t *Shapes) of(instr *isa.Instr) *isa.Instr {
	in := *instr
	in.Scalar, in.Trans = [8]byte{}, nil
	if in.Image != nil {
		in.Image = intern(t.images, in.Image)
	}
	for _, o := range [...]*isa.Operand{&in.Dst, &in.Src0, &in.Src1, &in.Src2} {
		if o.Buffer == nil {
			*o = isa.Operand{}
			continue
		}
		buffer := *o.Buffer
		buffer.FreedAt = nil
		o.Buffer = intern(t.buffers, &buffer)
		if o != &in.Src2 {
			o.Addr = buffer.Addr
		}
	}
	return intern(t.instrs, &in)
}

func intern[T comparable](table map[T]*T, value *T) *T {
	kept := table[*value]
	if kept == nil {
		kept = new(*value)
		table[*value] = kept
	}
	return kept
}
