package isa_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

func bytesOf(accesses []isa.Access, mode isa.AccessMode) map[int]bool {
	set := map[int]bool{}
	for _, a := range accesses {
		for i := 0; a.Mode == mode && i < a.Count*a.Bytes; i++ {
			set[a.Addr+i/a.Bytes*a.Stride+i%a.Bytes] = true
		}
	}
	return set
}

// The footprint of a vector instruction is compared with the manual's address formula, lane by lane.
func TestVectorFootprintIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		dtype := []tensor.DType{tensor.Float16, tensor.Float32}[random.IntN(2)]
		size, lanes := dtype.Size(), 256/dtype.Size()
		dst := isa.Operand{Buffer: &isa.Buffer{Space: isa.UB}, Addr: 64, Type: dtype, BlkStride: random.IntN(4), RepStride: random.IntN(4) * random.IntN(9)}
		in := isa.Instr{Op: isa.Duplicate, Dst: dst, Repeat: random.IntN(4)}
		in.Mask = isa.Mask{Form: isa.MaskForm(random.IntN(3)), Count: random.IntN(3 * lanes), Bits: [2]uint64{random.Uint64() & random.Uint64(), random.Uint64()}}

		want := map[int]bool{}
		for repeat := range 3 {
			for lane := range lanes {
				on := [...]bool{
					isa.MaskContinuous: repeat < in.Repeat && lane < in.Mask.Count,
					isa.MaskBitwise:    repeat < in.Repeat && in.Mask.Bits[lane/64]>>(lane%64)&1 == 1,
					isa.MaskCounter:    repeat*lanes+lane < in.Mask.Count,
				}[in.Mask.Form]
				for b := 0; on && b < size; b++ {
					want[64+32*(repeat*dst.RepStride+lane/(32/size)*dst.BlkStride)+size*(lane%(32/size))+b] = true
				}
			}
		}
		require.Equal(t, want, bytesOf(in.Footprint(nil), isa.Write), "%+v %+v", in.Mask, dst)
	}
}

func TestFootprintsOfTheManualsExamples(t *testing.T) {
	at := func(space isa.Space, dtype tensor.DType) isa.Operand {
		return isa.Operand{Buffer: &isa.Buffer{Space: space}, Type: dtype}
	}
	regions := func(in isa.Instr) (list []isa.Region) {
		for _, a := range in.Footprint(nil) {
			list = append(list, a.Region)
		}
		return list
	}
	assert.Equal(t, []isa.Region{isa.Span(0, 2*5*512), isa.Span(0, 5*3*512), isa.Span(0, 2*3*1024)},
		regions(isa.Instr{Op: isa.Mmad, Dst: at(isa.L0C, tensor.Float32), Src0: at(isa.L0A, tensor.Float16), Src1: at(isa.L0B, tensor.Float16),
			Mmad: isa.MmadParams{M: 30, K: 70, N: 40, CmatrixInitVal: true}}))
	assert.Equal(t, []isa.Region{isa.Strided(0, 20, 2, 24), isa.Span(0, 64)},
		regions(isa.Instr{Op: isa.DataCopyPad, Dst: at(isa.UB, tensor.Float16), Src0: at(isa.GM, tensor.Float16),
			Copy: isa.CopyParams{BlockCount: 2, BlockLen: 20, SrcGap: 4}}))

	fixpipe := isa.Instr{Op: isa.Fixpipe, Dst: at(isa.GM, tensor.Float32), Src0: at(isa.L0C, tensor.Float32),
		Fixpipe: isa.FixpipeParams{MSize: 3, NSize: 18, SrcStride: 32, DstStride: 100}}
	read, written := bytesOf(fixpipe.Footprint(nil), isa.Read), bytesOf(fixpipe.Footprint(nil), isa.Write)
	assert.Equal(t, []bool{true, false, true, false}, []bool{read[4*545], read[4*546], written[4*217], written[4*218]})
}

func ExampleSupports() {
	for _, name := range []string{"a2", "300i"} {
		c, _ := chip.Lookup(name)
		fmt.Println(c.Name, isa.Supports(c, isa.DataCopyPad, tensor.Float16))
	}
	// Output:
	// Ascend910B3 true
	// Ascend310P3 false
}
