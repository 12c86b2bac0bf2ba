package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

func (v *validator) transfer(form Form) {
	in := v.in
	if in.Src0.Buffer == nil {
		v.unassigned()
		return
	}
	from, to := in.Src0.Buffer.Space, in.Dst.Buffer.Space
	v.typed(in.Src0.Type)
	v.route(from, to)
	v.placed("destination", &in.Dst, to, in.alignBytes(&in.Dst))
	v.placed("source", &in.Src0, from, in.alignBytes(&in.Src0))
	if in.Atomic != AtomicNone {
		v.atomic()
	}
	switch form {
	case FormCopy:
		v.copy()
	case FormND2NZ:
		v.nd2nz(&in.Nd2Nz)
	case FormLoad:
		v.load(&in.Load)
	default:
		v.fixpipe(&in.Fixpipe)
	}
}

// alignBytes is what a copy needs of an operand. Most take any byte of GM.
func (in *Instr) alignBytes(o *Operand) int {
	switch {
	case o.Buffer.Space != GM:
		return o.Buffer.Space.AlignBytes()
	case in.Op == Fixpipe && in.Fixpipe.NZ:
		return BlockBytes
	case in.Op == DataCopy && (in.Dst.Buffer.Space == UB || in.Src0.Buffer.Space == UB):
		return o.Type.Size()
	}
	return 1
}

func (v *validator) route(from, to Space) {
	op := v.in.Op
	on := &support{}
	for i := range routes {
		if r := &routes[i]; r.op == op && r.from == from && r.to == to {
			v.in.Pipe, on = r.pipe, &r.on
			break
		}
	}
	if on.on(v.chip.Arch) == none {
		on := *on
		v.lacks(fmt.Sprintf("%s from %s to %s", op, from, to), func(c *chip.Chip) bool { return on.on(c.Arch) != none })
	}
}

func (v *validator) atomic() {
	t := v.in.Dst.Type
	if !atomicTypes.on(v.chip.Arch).has(t) {
		v.lacks(fmt.Sprintf("atomic stores of %s", t), func(c *chip.Chip) bool { return atomicTypes.on(c.Arch).has(t) })
	}
	if v.in.Atomic != AtomicAdd {
		v.needs(AtomicMinMax)
	}
}

func (v *validator) copy() {
	in, p := v.in, &v.in.Copy
	v.field("block count", p.BlockCount, 12)
	if in.Op != DataCopyPad {
		v.field("block length", p.BlockLen, 16)
		v.field("source gap", p.SrcGap, 16)
		v.field("destination gap", p.DstGap, 16)
		if in.Dst.Type != in.Src0.Type && (in.Dst.Type != tensor.Float16 || in.Src0.Type != tensor.Float32) {
			v.fail(diag.Parameter, "", "%s cannot turn %s into %s", in.Op, in.Src0.Type, in.Dst.Type)
		}
		return
	}
	size := in.Src0.Type.Size()
	v.field("block length", p.BlockLen, 21)
	v.field("source stride", p.SrcGap, 32)
	v.field("destination stride", p.DstGap, 32)
	if p.BlockLen&(size-1) != 0 {
		v.fail(diag.Parameter, "give the length in bytes, not elements",
			"DataCopyPad: a block length of %d B is no whole number of %s", p.BlockLen, in.Src0.Type)
	}
	if p.LeftPad|p.RightPad == 0 {
		return
	}
	room := BlockBytes / size
	if in.Dst.Buffer.Space == GM {
		room = 0
	}
	v.within("the left padding", p.LeftPad, 0, room)
	v.within("the right padding", p.RightPad, 0, room)
	if size == 8 && p.IsPad && in.Scalar != [8]byte{} {
		v.fail(diag.Parameter, "", "DataCopyPad pads 64-bit types with 0 only")
	}
}

// ValidateND2NZ holds the library's own ND2NZ sequences to the rules of the instruction.
func (in *Instr) ValidateND2NZ(c *chip.Chip) *diag.Finding {
	v := validator{in: in, chip: c}
	to, t := in.Dst.Buffer.Space, in.Dst.Type
	if to == UB {
		v.needs(ND2NZIntoUB)
	}
	if types := nd2nzSequenceTypes[to].on(c.Arch); !types.has(t) {
		v.fail(diag.Parameter, fmt.Sprintf("here it takes %s", types), "%s lacks an ND2NZ copy of %s into %s", c.Name, t, to)
	}
	v.nd2nz(&in.Nd2Nz)
	return v.finding
}

func (v *validator) nd2nz(p *Nd2NzParams) {
	v.field("NdNum", p.NdNum, 12)
	v.field("DValue", p.DValue, 16)
	v.field("SrcNdMatrixStride", p.SrcNdMatrixStride, 16)
	v.field("SrcDValue", p.SrcDValue, 16)
	v.field("DstNzMatrixStride", p.DstNzMatrixStride, 16)
	v.within("NValue", p.NValue, 0, 1<<14)
	v.within("SrcDValue", p.SrcDValue, 1, 1<<16-1)
	v.within("DstNzC0Stride", p.DstNzC0Stride, 1, 1<<14)
	v.within("DstNzNStride", p.DstNzNStride, 1, 1<<14)
	if blocks := p.NdNum * p.NValue * ceilDiv(p.DValue*v.in.Dst.Type.Size(), BlockBytes); blocks*BlockBytes > max(v.chip.L1Bytes, v.chip.UBBytes) {
		v.fail(diag.Capacity, "", "DataCopyND2NZ: %d x %d x %d elements are more than any on-chip memory holds", p.NdNum, p.NValue, p.DValue)
	}
	if p.NdNum > 1 && p.DstNzMatrixStride*v.in.Dst.Type.Size()%BlockBytes != 0 {
		v.fail(diag.Misaligned, "", "DataCopyND2NZ: DstNzMatrixStride %d is no whole number of blocks", p.DstNzMatrixStride)
	}
}

func (v *validator) load(p *LoadDataParams) {
	v.field("RepeatTimes", p.RepeatTimes, 8)
	v.field("StartIndex", p.StartIndex, 16)
	v.field("SrcStride", p.SrcStride, 16)
	v.field("DstGap", p.DstGap, 16)
	v.field("DstFracGap", p.DstFracGap, 16)
	if p.DstGap > 0 && p.RepeatTimes > 1 {
		v.needs(LoadDataGap)
	}
	if src := &v.in.Src0; v.in.Op == LoadData && p.IfTranspose && (src.Type.Size() != 2 || src.Buffer.Space != L1) {
		v.fail(diag.Parameter, "use LoadDataWithTranspose", "LoadData transposes only 16-bit elements, and only out of L1")
	}
}

func (v *validator) fixpipe(p *FixpipeParams) {
	v.field("NSize", p.NSize, 12)
	if p.NZ {
		v.field("MSize", p.MSize, 16)
	} else {
		v.within("MSize", p.MSize, 0, 1<<13)
	}
	v.field("SrcStride", p.SrcStride, 16)
	v.field("DstStride", p.DstStride, 32)
	v.field("NdNum", p.NdNum, 16)
	v.field("SrcNdStride", p.SrcNdStride, 16)
	v.field("DstNdStride", p.DstNdStride, 16)
	v.unitFlag(p.UnitFlag)
	if to, from := v.in.Dst.Type, v.in.Src0.Type; to != from && (from != tensor.Float32 || !(f16 | bf16).has(to)) {
		v.fail(diag.Parameter, "integer quantisation is not modelled", "Fixpipe cannot turn %s into %s", from, to)
	}
	if v.in.Dst.Buffer.Space == L1 && (!p.NZ || v.in.Dst.Type == v.in.Src0.Type) {
		v.fail(diag.Parameter, "set NZ and round float32 to 16 bits, or send the result through GM",
			"Fixpipe to L1 writes only the NZ layout, and neither float32 nor int32")
	}
	if p.MSize > 0 && p.NSize > 0 {
		v.fixpipeLayout(p)
	}
}

func (v *validator) fixpipeLayout(p *FixpipeParams) {
	v.within("DstStride", p.DstStride, 1, 1<<32-1)
	if p.NZ && p.NSize%FractalRows != 0 {
		v.fail(diag.Parameter, "round it up, or write rows", "Fixpipe: NSize is %d; with NZ it must be a multiple of %d", p.NSize, FractalRows)
	}
	if p.NdNum > 1 {
		v.within("SrcNdStride", p.SrcNdStride, 1, 512)
		v.within("DstNdStride", p.DstNdStride, 1, 1<<16-1)
	}
}

func (v *validator) unitFlag(flag int) {
	if flag != 0 {
		v.within("UnitFlag", flag, 2, 3)
		v.needs(UnitFlag)
	}
}

func (v *validator) mmad() {
	in, p := v.in, &v.in.Mmad
	in.Pipe = M
	if in.Src0.Buffer == nil || in.Src1.Buffer == nil {
		v.unassigned()
	}
	v.typed(in.Src0.Type)
	v.field("M", p.M, 12)
	v.field("N", p.N, 12)
	v.field("K", p.K, 12)
	v.unitFlag(p.UnitFlag)
	v.mmadTypes(in.Dst.Type, in.Src0.Type, in.Src1.Type)
	if in.Src2.Buffer != nil {
		v.needs(MmadBias)
	}
	v.placed("destination", &in.Dst, L0C, FractalRows*FractalRows*in.Dst.Type.Size())
	v.placed("left matrix", &in.Src0, L0A, FractalBytes)
	v.placed("right matrix", &in.Src1, L0B, FractalBytes)
	v.placed("bias", &in.Src2, BT, BT.AlignBytes())
}

func (v *validator) mmadTypes(c, a, b tensor.DType) {
	if a != b && (a != tensor.Uint8 || b != tensor.Int8) {
		v.fail(diag.Parameter, "give A and B one type; only uint8 by int8 may differ", "Mmad cannot multiply %s by %s", a, b)
	}
	usual := tensor.Int32
	switch {
	case a.IsFloat():
		usual = tensor.Float32
	case b == tensor.Uint8 && Has(v.chip, UnsignedAccumulator):
		usual = tensor.Uint32
	}
	switch {
	case c == tensor.Float16 && a == tensor.Float16:
		v.needs(HalfAccumulator)
	case c != usual:
		v.fail(diag.Parameter, fmt.Sprintf("make C %s", usual), "Mmad cannot accumulate %s in %s", a, c)
	}
}
