package devkit

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// InitSpmBuffer names the bytes of GM in which a kernel parks what UB has no room for.
func (p *Pipe) InitSpmBuffer(workspace View, bytes int) {
	p.core.needsFeature(isa.BufferPools)
	p.spill, p.spillBytes = workspace.As(tensor.Uint8), bytes
}

// WriteSpmBuffer stores a tensor there, with flags to and from all pipes that use UB. The offset counts elements.
func (p *Pipe) WriteSpmBuffer(src View, bursts DataCopyParams, offset int) {
	const call = "WriteSpmBuffer"
	k := p.core
	dst := p.spillAt(call, offset, src.dtype, bursts, bursts.DstGap)
	k.Handshake(isa.V, isa.MTE3, call)
	k.Handshake(isa.MTE2, isa.MTE3, call)
	DataCopy(dst, src, bursts)
	k.Handshake(isa.MTE3, isa.MTE2, call)
	k.Handshake(isa.MTE3, isa.V, call)
}

// ReadSpmBuffer is the way back.
func (p *Pipe) ReadSpmBuffer(dst View, bursts DataCopyParams, offset int) {
	const call = "ReadSpmBuffer"
	k := p.core
	src := p.spillAt(call, offset, dst.dtype, bursts, bursts.SrcGap)
	k.Handshake(isa.V, isa.MTE2, call)
	DataCopy(dst, src, bursts)
	k.Handshake(isa.MTE2, isa.V, call)
	k.Handshake(isa.MTE2, isa.MTE3, call)
}

func (p *Pipe) spillAt(call string, offset int, dtype tensor.DType, bursts DataCopyParams, gap int) View {
	if !p.spill.IsSet() {
		p.core.Fail(diag.Parameter, "call InitSpmBuffer first", "%s: the TPipe has no SPM buffer", call)
	}
	end := offset*dtype.Size() + (bursts.BlockCount*(bursts.BlockLen+gap)-gap)*isa.BlockBytes
	if offset < 0 || end > p.spillBytes {
		p.core.Fail(diag.Parameter, "", "%s goes from element %d to byte %d of an SPM buffer of %d B",
			call, offset, end, p.spillBytes)
	}
	return p.spill.As(dtype).At(offset)
}
