package devkit

import (
	"encoding/binary"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// DataCopyMatrix is DataCopy in BLOCK_MODE_MATRIX: how a result leaves L0C on chips without Fixpipe.
func DataCopyMatrix(dst, src View, p DataCopyParams, relu bool) {
	DataCopyEnhanced(dst, src, View{}, p, Enhanced{Relu: relu})
}

// Enhanced is DataCopyEnhancedParams. [isa.CopyParams] has the flags.
type Enhanced struct {
	FirstRows, Relu, Scaled bool
	// DeqValue is the scale of every column. Its bit 47 is a second way to ask for ReLU.
	DeqValue isa.Scale
}

// DataCopyEnhanced is [DataCopyMatrix] with all its options. scales has 16 for each burst, or is the zero View.
func DataCopyEnhanced(dst, src, scales View, p DataCopyParams, e Enhanced) {
	const reluBit = 1 << 47
	k := dst.core
	if e.Scaled && k != nil {
		k.scaleCopy(scales, e.DeqValue)
		e.Relu = e.Relu || !scales.IsSet() && e.DeqValue&reluBit != 0
	}
	in := beginBursts(isa.DataCopyMatrix, dst, src, p)
	scales.put(&in.Src1)
	in.Copy.FirstRows, in.Copy.Relu, in.Copy.Scaled = e.FirstRows, e.Relu, e.Scaled
	binary.LittleEndian.PutUint64(in.Scalar[:], uint64(e.DeqValue))
	k.execBursts()
}

// scaleCopy passes a copy's scale through the register of SetDeqScale, and makes V wait for it.
func (k *Core) scaleCopy(scales View, value isa.Scale) {
	k.setRegister(isa.EnhancedMatrixCopy)
	k.registers.deq = deqRegister{holds: scaleTable, table: scales}
	if !scales.IsSet() {
		k.registers.deq = deqRegister{holds: scaleAndOffset, scale: k.ScalarFromBits(tensor.Uint64, uint64(value), Scalar{}.doubt)}
	}
	k.Handshake(isa.S, isa.V, isa.DataCopy.String())
}
