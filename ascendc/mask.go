package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit"

// An Extent says which elements a vector instruction works on: a count of contiguous ones, or a [Repeat].
type Extent interface{ int | Repeat }

// A Repeat runs an instruction several times over 8 blocks of each operand, which is 128 lanes of 16-bit elements or
// 64 of 32-bit ones. It stands for the mask, repeatTimes and repeatParams of Ascend C.
type Repeat struct {
	// Mask turns on the first lanes of every repeat. After [Core.SetMaskCount] it counts the elements of all repeats,
	// and Times is ignored. Lanes that are off leave the destination as it is. More lanes than a repeat has act as all
	// of them, and 0 does nothing; both get a warning.
	Mask int
	// MaskBits, unless zero, turns on the lanes of its set bits instead.
	MaskBits [2]uint64
	// KeepMask uses the mask that the core has, as isSetMask = false does.
	KeepMask bool
	// Times is the number of repeats, up to 255. 0 does nothing, and gets a warning.
	Times int
	// The operands' strides. Those left out are contiguous.
	Dst, Src0, Src1 Strides
}

// Strides are an operand's steps. The zero value is contiguous.
type Strides devkit.Strides

// Stride gives the steps from block to block and from repeat to repeat, both in blocks of 32 B from start to start.
// Contiguous is (1, 8), and (0, 1) uses one block for each repeat. For the destination of a reduction only the second
// counts, in units of one repeat's results.
func Stride(blkStride, repStride int) Strides { return Strides(devkit.Stride(blkStride, repStride)) }

// SetMaskCount puts the mask in counter mode.
func (k *Core) SetMaskCount() { k.kit().SetMaskCount() }

// SetMaskNorm puts the mask in normal mode. The bits of a count then stand for lanes, until the mask is set again.
func (k *Core) SetMaskNorm() { k.kit().SetMaskNorm() }

// SetVectorMask turns on the first lanes, or in counter mode sets the count.
func (k *Core) SetVectorMask(lanes int) { k.kit().SetVectorMask(lanes) }

// SetVectorMaskBits turns on lane i for bit i of low, and lane 64+i for bit i of high.
func (k *Core) SetVectorMaskBits(high, low uint64) { k.kit().SetVectorMaskBits(high, low) }

// ResetMask turns on every lane.
func (k *Core) ResetMask() { k.kit().ResetMask() }
