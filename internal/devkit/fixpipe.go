package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// fixpipeRegisters are what [DataCopyCO12Dst] goes by. Each Fixpipe leaves its own settings there.
type fixpipeRegisters struct {
	scale    isa.Scale
	scales   View
	matrices Matrices
	// A register that the kernel has not set holds what an earlier one left.
	hasScale, hasMatrices bool
	// staged is all of the Fixpipe buffer, which FixpipeWithScales takes without asking.
	staged *isa.Buffer
}

// Matrices are the fields of the same names in [isa.FixpipeParams].
type Matrices struct{ NdNum, SrcNdStride, DstNdStride int }

func hasFixpipe(c *chip.Chip) bool { return c.Fixpipe }

// Fixpipe moves a result out of L0C. If it quantises, every column has p.DeqScalar.
func Fixpipe(dst, src View, p isa.FixpipeParams) {
	fixpipe(dst, src, View{}, &p)
	if k := dst.core; isa.Quantises(dst.dtype, src.dtype) {
		k.fixpipe.scale, k.fixpipe.hasScale = p.DeqScalar, true
		if p.DeqScalar == 0 {
			k.reportZeroField("Fixpipe", k.Here(), func(f *diag.Finding) {
				f.Message = fmt.Sprintf("Fixpipe from %s to %s writes only zeros: DeqScalar is 0", src.dtype, dst.dtype)
				f.Remedy = "set it with NewScale, or use FixpipeWithScales"
			})
		}
	}
}

// FixpipeWithScales is Fixpipe with an [isa.Scale] for each column, in L1. Pipe FIX first copies them to the start of
// the Fixpipe buffer, in whole units of 16. If they do not fit, the result leaves in pieces that fill half of it.
func FixpipeWithScales(dst, src, scales View, p isa.FixpipeParams) {
	k := dst.core
	k.Needs("Fixpipe", hasFixpipe)
	if k.fixpipe.staged == nil {
		k.fixpipe.staged = &isa.Buffer{Name: "Fixpipe's scales", Space: isa.FB, Bytes: k.Chip().FBBytes, Site: k.Here()}
	}
	staged, columns := k.ViewOf(k.fixpipe.staged, tensor.Uint64), p.NSize
	k.fixpipe.scales = staged
	width := staged.Size()
	if columns <= 0 || columns >= 1<<12 {
		fixpipe(dst, src, staged, &p) // for the machine to judge
		return
	} else if columns > width {
		width = AlignUp(width/2, 2*isa.FractalRows)
	}
	for first := 0; first < columns; first += width {
		p.NSize = min(width, columns-first)
		units := CeilDiv(p.NSize*isa.ScaleBytes, isa.FB.CopyUnitBytes())
		DataCopy(staged, scales.As(tensor.Uint64).At(first), DataCopyParams{BlockCount: 1, BlockLen: units})
		k.machine.PipeBarrier(isa.FIX, "Fixpipe", k.Here())
		to := dst.At(first)
		if p.NZ {
			to = dst.AtBlock(first / max(isa.FractalRows, dst.dtype.Elements(isa.BlockBytes)) * p.DstStride)
		}
		fixpipe(to, src.At(first*p.SrcStride), staged, &p)
	}
}

// fixpipe is the instruction. scales is in the Fixpipe buffer, or the zero View.
func fixpipe(dst, src, scales View, p *isa.FixpipeParams) {
	in := Begin(isa.Fixpipe, dst, src, scales)
	in.Fixpipe = *p
	dst.core.Exec()
	if r := &dst.core.fixpipe; !p.NZ {
		r.matrices, r.hasMatrices = Matrices{p.Matrices(), p.SrcNdStride, p.DstNdStride}, true
	}
}

// SetFixpipePreQuantFlag sets the scale that [DataCopyCO12Dst] gives every column.
func (k *Core) SetFixpipePreQuantFlag(scale isa.Scale) {
	k.setFixpipeRegister("SetFixpipePreQuantFlag")
	k.fixpipe.scale, k.fixpipe.hasScale = scale, true
}

// SetFixPipeConfig says where in the Fixpipe buffer it finds a scale for each column, and may mark L0C as empty.
func (k *Core) SetFixPipeConfig(scales View, clearUnitFlags bool) {
	k.setFixpipeRegister("SetFixPipeConfig")
	k.fixpipe.scales = scales
	if clearUnitFlags {
		k.machine.ClearUnitFlags(k.Here())
	}
}

// SetFixpipeNz2ndFlag sets the matrices that it turns into rows.
func (k *Core) SetFixpipeNz2ndFlag(m Matrices) {
	k.setFixpipeRegister("SetFixpipeNz2ndFlag")
	k.fixpipe.matrices, k.fixpipe.hasMatrices = m, true
}

func (k *Core) setFixpipeRegister(call string) {
	k.Needs(call, hasFixpipe)
	k.ChargeScalar(1)
}

// DataCopyCO12Dst is Fixpipe with the scales and matrices of the registers, in place of those of p.
func DataCopyCO12Dst(dst, src View, mode QuantMode, p isa.FixpipeParams) {
	k, r := dst.core, &dst.core.fixpipe
	mode.Check(dst, src)
	var scales View
	switch {
	case mode.ByColumn():
		k.needsSetting(r.scales.IsSet(), "a scale for each column", "SetFixPipeConfig")
		scales = r.scales
	case isa.Quantises(dst.dtype, src.dtype):
		k.needsSetting(r.hasScale, "a scale", "SetFixpipePreQuantFlag")
		p.DeqScalar = r.scale
	}
	if !p.NZ {
		k.needsSetting(r.hasMatrices, "the number of matrices", "SetFixpipeNz2ndFlag")
		p.NdNum, p.SrcNdStride, p.DstNdStride = r.matrices.NdNum, r.matrices.SrcNdStride, r.matrices.DstNdStride
		if p.NdNum == 0 {
			return
		}
	}
	fixpipe(dst, src, scales, &p)
}

// needsSetting stops a call that would take something from a register which its kernel never set.
func (k *Core) needsSetting(isSet bool, what, setter string) {
	if !isSet {
		k.Fail(diag.Parameter, "call "+setter+" first",
			"the call takes %s from a register that its kernel never set, so it gets whatever an earlier kernel left", what)
	}
}

// A QuantMode is QuantMode_t: a conversion on the way out of L0C. Those with a V have a scale for each column.
type QuantMode uint8

// The modes.
const (
	NoQuant QuantMode = iota
	F322F16
	F322BF16
	DEQF16
	VDEQF16
	QF322B8_PRE
	VQF322B8_PRE
	REQ8
	VREQ8
	// The rest are for the Ascend 950. Sources for several chips name them on all.
	QF322F16_PRE
	VQF322F16_PRE
	QF322BF16_PRE
	VQF322BF16_PRE
)

func (m QuantMode) String() string {
	names := [...]string{
		"NoQuant", "F322F16", "F322BF16", "DEQF16", "VDEQF16", "QF322B8_PRE", "VQF322B8_PRE", "REQ8", "VREQ8",
		"QF322F16_PRE", "VQF322F16_PRE", "QF322BF16_PRE", "VQF322BF16_PRE",
	}
	if int(m) >= len(names) {
		return fmt.Sprintf("QuantMode_t(%d)", m)
	}
	return names[m]
}

// ByColumn reports whether each column has its own scale.
func (m QuantMode) ByColumn() bool { return m == VDEQF16 || m == VQF322B8_PRE || m == VREQ8 }

// Check stops a call whose mode is not that of its types. The chip would go by the mode.
func (m QuantMode) Check(dst, src View) {
	want := NoQuant
	switch to, integer := dst.dtype, src.dtype == tensor.Int32; {
	case to.Size() == 1 && integer:
		want = REQ8
	case to.Size() == 1:
		want = QF322B8_PRE
	case to == tensor.Float16 && integer:
		want = DEQF16
	case to == tensor.Float16:
		want = F322F16
	case to == tensor.BFloat16:
		want = F322BF16
	}
	if m == want || m == want+1 && m.ByColumn() {
		return
	}
	remedy := "set it to " + want.String()
	if (want + 1).ByColumn() {
		remedy += " or " + (want + 1).String()
	}
	if m > VREQ8 && m <= VQF322BF16_PRE {
		dst.core.Fail(diag.Parameter, remedy, "quantPre is %s, which only the Ascend 950 has", m)
	}
	dst.core.Fail(diag.Parameter, remedy, "quantPre is %s, which does not turn %s into %s", m, src.dtype, dst.dtype)
}
