package isa

// Bursts is a copy in bytes: Count bursts, whose starts are a stride apart on each side.
type Bursts struct {
	Count int
	// The lengths differ where a load pads or a copy converts.
	SrcBytes, DstBytes   int
	SrcStride, DstStride int
}

// Bursts resolves the units of a [FormCopy] instruction.
func (in *Instr) Bursts() Bursts {
	p := &in.Copy
	src, dst, srcGap, dstGap := p.BlockLen*BlockBytes, p.BlockLen*BlockBytes, p.SrcGap*BlockBytes, p.DstGap*BlockBytes
	switch {
	case p.BlockLen == 0:
		return Bursts{}
	case in.Op == DataCopyMatrix:
		const elements = FractalRows * FractalRows
		fractal := elements * in.Src0.Type.Size()
		src, srcGap, dst = p.BlockLen*fractal, p.SrcGap*fractal, p.BlockLen*elements*in.Dst.Type.Size()
	case in.Dst.Buffer.Space == BT:
		unit := BT.AlignBytes()
		src, dst, dstGap = p.BlockLen*unit, p.BlockLen*unit, p.DstGap*unit
	case in.Op != DataCopyPad:
	case in.Dst.Buffer.Space == GM:
		src, dst, dstGap = p.BlockLen, p.BlockLen, p.DstGap
		srcGap += -p.BlockLen & (BlockBytes - 1)
	default:
		src, srcGap = p.BlockLen, p.SrcGap
		dst = ceilDiv(p.BlockLen+(p.LeftPad+p.RightPad)*in.Dst.Type.Size(), BlockBytes) * BlockBytes
	}
	return Bursts{p.BlockCount, src, dst, src + srcGap, dst + dstGap}
}

func (in *Instr) storeMode() AccessMode {
	if in.Atomic != AtomicNone {
		return Atomic
	}
	return Write
}

func (f *footprint) copy() {
	in, b := f.in, f.in.Bursts()
	f.add(&in.Src0, Read, 0, b.SrcBytes, b.Count, b.SrcStride)
	f.add(&in.Dst, in.storeMode(), 0, b.DstBytes, b.Count, b.DstStride)
}

func (f *footprint) nd2nz() {
	in, p := f.in, &f.in.Nd2Nz
	size := in.Dst.Type.Size()
	strips := ceilDiv(p.DValue*size, BlockBytes)
	for i := range p.NdNum {
		f.add(&in.Src0, Read, i*p.SrcNdMatrixStride*size, p.DValue*size, p.NValue, p.SrcDValue*size)
	}
	for i := range p.NdNum {
		base := i * p.DstNzMatrixStride * size
		if p.DstNzNStride == 1 {
			f.add(&in.Dst, Write, base, p.NValue*BlockBytes, strips, p.DstNzC0Stride*BlockBytes)
			continue
		}
		for strip := range strips {
			f.add(&in.Dst, Write, base+strip*p.DstNzC0Stride*BlockBytes, BlockBytes, p.NValue, p.DstNzNStride*BlockBytes)
		}
	}
}

// LoadFractals is the number of fractals that one repeat of a [FormLoad] instruction moves.
func (in *Instr) LoadFractals() int {
	if in.Op == LoadDataWithTranspose && in.Src0.Type.Size() != 2 {
		return 2
	}
	return 1
}

func (f *footprint) load() {
	in, p := f.in, &f.in.Load
	fractals := in.LoadFractals()
	square := fractals * FractalBytes
	f.add(&in.Src0, Read, p.StartIndex*square, square, p.RepeatTimes, p.SrcStride*square)
	for half := range fractals {
		f.add(&in.Dst, Write, half*(1+p.DstFracGap)*FractalBytes, FractalBytes, p.RepeatTimes, (1+p.DstGap)*FractalBytes)
	}
}

// Fractals gives an Mmad's sizes in fractals.
func (in *Instr) Fractals() (m, n, k int) {
	p := &in.Mmad
	return ceilDiv(p.M, FractalRows), ceilDiv(p.N, FractalRows), ceilDiv(p.K*in.Src0.Type.Size(), BlockBytes)
}

func (f *footprint) mmad() {
	in, p := f.in, &f.in.Mmad
	m, n, k := in.Fractals()
	if m*n*k == 0 {
		return
	}
	aBytes, cBytes := m*k*FractalBytes, m*n*FractalRows*FractalRows*in.Dst.Type.Size()
	if p.M == 1 {
		aBytes = p.K * in.Src0.Type.Size()
	}
	f.add(&in.Src0, Read, 0, aBytes, 1, 0)
	f.add(&in.Src1, Read, 0, k*n*FractalBytes, 1, 0)
	switch {
	case p.CmatrixInitVal:
	case in.Src2.Buffer != nil:
		f.add(&in.Src2, Read, 0, p.N*in.Dst.Type.Size(), 1, 0)
	default:
		f.add(&in.Dst, Read, 0, cBytes, 1, 0)
	}
	f.add(&in.Dst, Write, 0, cBytes, 1, 0)
}

func (f *footprint) fixpipe() {
	in, p := f.in, &f.in.Fixpipe
	if p.MSize*p.NSize == 0 {
		return
	}
	const rowBytes = FractalRows * 4 // one row of a strip in L0C
	size, whole, rest := in.Dst.Type.Size(), p.NSize/FractalRows, p.NSize%FractalRows
	for i := range p.Matrices() {
		base := i * p.SrcNdStride * FractalRows * rowBytes
		f.add(&in.Src0, Read, base, p.MSize*rowBytes, whole, p.SrcStride*rowBytes)
		f.add(&in.Src0, Read, base+whole*p.SrcStride*rowBytes, rest*4, p.MSize, rowBytes)
	}
	for i := range p.Matrices() {
		base := i * p.DstNdStride * size
		if !p.NZ {
			f.add(&in.Dst, in.storeMode(), base, p.NSize*size, p.MSize, p.DstStride*size)
			continue
		}
		f.add(&in.Dst, in.storeMode(), base, p.MSize*FractalRows*size, whole, p.DstStride*BlockBytes)
	}
}
