package isa

// An AccessMode says what an instruction does to some bytes.
type AccessMode uint8

// The modes.
const (
	Read AccessMode = iota
	Write
	// Atomic is a store that combines with what is there, in any order.
	Atomic
)

// An Access is part of an instruction's footprint.
type Access struct {
	Region
	// Operand is the one of the instruction that it belongs to, and Buffer that one's.
	Operand *Operand
	Buffer  *Buffer
	Mode    AccessMode
}

// Footprint appends exactly the bytes that a valid instruction touches, reads first. What depends on values is given
// as the most it can be: Gather reads the rest of its source's buffer, and GatherMask may keep every element.
func (in *Instr) Footprint(accesses []Access) []Access {
	f := footprint{in: in, list: accesses}
	switch form := in.Op.Form(); form {
	case FormCopy:
		f.copy()
	case FormND2NZ:
		f.nd2nz()
	case FormLoad:
		f.load()
	case FormMmad:
		f.mmad()
	case FormFixpipe:
		f.fixpipe()
	case FormValue:
		if in.Op == GetValue {
			f.add(&in.Src0, Read, 0, in.Src0.Type.Size(), 1, 0)
		} else {
			f.add(&in.Dst, Write, 0, in.Dst.Type.Size(), 1, 0)
		}
	case FormRegister:
		if in.Src2.Buffer != nil {
			f.add(&in.Src2, Read, 0, cmpMaskBytes, 1, 0)
		}
	case FormScalar, FormSync:
	default:
		f.vector(form)
	}
	return f.list
}

// cmpMaskBytes is the size of the compare register, which has a bit for each lane.
const cmpMaskBytes = RepeatBytes / 2 / 8

type footprint struct {
	in   *Instr
	list []Access
}

func (f *footprint) add(o *Operand, mode AccessMode, offset, bytes, count, stride int) {
	if bytes > 0 && count > 0 {
		f.list = append(f.list, Access{})
		a := &f.list[len(f.list)-1] // filled in place, which is much faster than a copy
		a.Region, a.Operand, a.Buffer, a.Mode = Strided(o.Addr+offset, bytes, count, stride), o, o.Buffer, mode
	}
}

func (f *footprint) vector(form Form) {
	in := f.in
	size := in.Dst.Type.Size()
	switch form {
	case FormBrcb:
		f.add(&in.Src0, Read, 0, in.Repeat*blocksPerRepeat*size, 1, 0)
		f.lanes(&in.Dst, Write, Pass{0, in.Repeat, 0}, 0, RepeatBytes/size)
		return
	case FormTranspose:
		f.transpose()
		return
	}

	passes := in.Passes()
	repeats := passes[0].Repeats + passes[1].Repeats
	if repeats == 0 {
		return
	}
	if form == FormGather {
		f.add(&in.Src0, Read, in.BaseBytes, max(size, in.Src0.Buffer.Addr+in.Src0.Buffer.Bytes-in.Src0.Addr-in.BaseBytes), 1, 0)
		f.add(&in.Src1, Read, 0, in.Mask.Count*4, 1, 0)
		f.add(&in.Dst, Write, 0, in.Mask.Count*size, 1, 0)
		return
	}
	f.masked(&in.Src0, Read, &passes)
	if form == FormGatherMask {
		f.gatherMask(&passes)
		return
	}
	f.masked(&in.Src1, Read, &passes)
	switch form {
	case FormCompare:
		f.add(&in.Dst, Write, 0, repeats*in.Lanes()/8, 1, 0)
	case FormReduce:
		f.reduced(&passes)
	case FormSelect:
		last := passes[min(1, passes[1].Repeats)]
		if in.Sel == SelCmpMask {
			repeats, last = 1, passes[1-min(1, passes[0].Repeats)]
		}
		f.add(&in.Src2, Read, 0, ceilDiv((repeats-1)*in.Lanes()+last.Lanes, 8), 1, 0)
		f.masked(&in.Dst, Write, &passes)
	default:
		if table[in.Op].accumulates {
			f.masked(&in.Dst, Read, &passes)
		}
		f.masked(&in.Dst, Write, &passes)
	}
}

// masked adds the lanes of an operand that the mask has on.
func (f *footprint) masked(o *Operand, mode AccessMode, passes *[2]Pass) {
	if o.Buffer == nil {
		return
	}
	m := &f.in.Mask
	if size := o.Type.Size(); m.Form == MaskCounter && o.BlkStride == 1 && o.RepStride*BlockBytes == passes[0].Lanes*size {
		f.add(o, mode, 0, m.Count*size, 1, 0)
		return
	}
	for _, p := range passes {
		if m.Form != MaskBitwise {
			f.lanes(o, mode, p, 0, p.Lanes)
			continue
		}
		for from := 0; from < p.Lanes; from++ {
			to := from
			for to < p.Lanes && m.On(to) {
				to++
			}
			f.lanes(o, mode, p, from, to)
			from = to
		}
	}
}

// lanes adds the lanes [from, to) of each repeat of a pass.
func (f *footprint) lanes(o *Operand, mode AccessMode, p Pass, from, to int) {
	size, repBytes := o.Type.Size(), o.RepStride*BlockBytes
	base, lo, hi := p.First*repBytes, from*size, to*size
	switch blocks := hi / BlockBytes; {
	case p.Repeats == 0:
	case o.BlkStride == 1:
		f.add(o, mode, base+lo, hi-lo, p.Repeats, repBytes)
	case o.BlkStride == 0 && lo == 0:
		f.add(o, mode, base, min(hi, BlockBytes), p.Repeats, repBytes)
	case lo == 0 && hi%BlockBytes == 0 && (p.Repeats == 1 || o.RepStride == blocks*o.BlkStride):
		f.add(o, mode, base, BlockBytes, blocks*p.Repeats, o.BlkStride*BlockBytes)
	default:
		for lo < hi {
			block, within := lo/BlockBytes, lo%BlockBytes
			bytes := min(hi-lo, BlockBytes-within)
			f.add(o, mode, base+block*o.BlkStride*BlockBytes+within, bytes, p.Repeats, repBytes)
			lo += bytes
		}
	}
}

func (f *footprint) reduced(passes *[2]Pass) {
	in := f.in
	if in.Dst.Buffer == nil {
		return
	}
	groupLanes, resultBytes, unitBytes := in.Reduction()
	stride := in.Dst.RepStride * unitBytes
	for _, p := range passes {
		if in.Mask.Form != MaskBitwise {
			f.add(&in.Dst, Write, p.First*stride, ceilDiv(p.Lanes, groupLanes)*resultBytes, p.Repeats, stride)
			continue
		}
		for lane := 0; lane < p.Lanes; lane++ {
			if group := lane / groupLanes; in.Mask.On(lane) {
				f.add(&in.Dst, Write, group*resultBytes, resultBytes, p.Repeats, stride)
				lane = (group+1)*groupLanes - 1
			}
		}
	}
}

func (f *footprint) gatherMask(passes *[2]Pass) {
	in, kept := f.in, 0
	for _, p := range passes {
		picks := p.Lanes
		switch pattern := in.Pattern; {
		case in.Src1.Buffer != nil:
			stride := in.Src1.RepStride * BlockBytes
			f.add(&in.Src1, Read, p.First*stride, ceilDiv(p.Lanes, 8), p.Repeats, stride)
		case pattern <= 2:
			picks = (p.Lanes + 2 - pattern) / 2
		case pattern < 7:
			picks = (p.Lanes + 6 - pattern) / 4
		}
		kept += picks * p.Repeats
	}
	f.add(&in.Dst, Write, 0, kept*in.Dst.Type.Size(), 1, 0)
}

// TransRepeats gives the repeats of TransDataTo5HD as a range of multiples of the strides. The hardware adds the
// stride once when there is a single repeat.
func (in *Instr) TransRepeats() (first, count int) {
	if in.Repeat == 1 {
		return 1, 1
	}
	return 0, in.Repeat
}

func (f *footprint) transpose() {
	in := f.in
	if in.Trans == nil {
		f.add(&in.Src0, Read, 0, FractalBytes, 1, 0)
		f.add(&in.Dst, Write, 0, FractalBytes, 1, 0)
		return
	}
	first, count := in.TransRepeats()
	side := func(list *[FractalRows]Operand, mode AccessMode, repStride int, highHalf bool) {
		offset, bytes := first*repStride*BlockBytes, BlockBytes
		if in.Dst.Type.Size() == 1 {
			if bytes /= 2; highHalf {
				offset += bytes
			}
		}
		for i := range list {
			f.add(&list[i], mode, offset, bytes, count, repStride*BlockBytes)
		}
	}
	side(&in.Trans.Src, Read, in.Src0.RepStride, in.Trans.SrcHighHalf)
	side(&in.Trans.Dst, Write, in.Dst.RepStride, in.Trans.DstHighHalf)
}
