package machine

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

func (c *Core) compare(in *isa.Instr) {
	t, lanes := num.Type(in.Src0.Type), in.Lanes()
	bytes := c.accesses[len(c.accesses)-1].Bytes
	c.row = slices.Grow(c.row[:0], bytes)[:bytes] // the destination may be a source
	result := c.row
	clear(result)
	eachLane(in, func(repeat, lane int) {
		a, b := num.LoadFloat(t, c.lane(in, &in.Src0, repeat, lane)), num.LoadFloat(t, c.lane(in, &in.Src1, repeat, lane))
		if [...]bool{isa.LT: a < b, isa.GT: a > b, isa.LE: a <= b, isa.GE: a >= b, isa.EQ: a == b, isa.NE: a < b || a > b}[in.Cmp] {
			result[(repeat*lanes+lane)/8] |= 1 << (lane % 8)
		}
	})
	copy(c.bytes(&in.Dst), result)
}

// selectBit gives the position of Select's bit for a lane.
func selectBit(in *isa.Instr, repeat, lane int) int {
	if in.Sel == isa.SelCmpMask {
		return lane
	}
	return repeat*in.Lanes() + lane
}

// chosen returns the operand that Select takes a lane from.
func (c *Core) chosen(in *isa.Instr, repeat, lane int) *isa.Operand {
	if bit := selectBit(in, repeat, lane); c.bytes(&in.Src2)[bit/8]>>(bit%8)&1 == 1 {
		return &in.Src0
	}
	return &in.Src1
}

func (c *Core) choose(in *isa.Instr) {
	size := in.Dst.Type.Size()
	for _, p := range in.Passes() {
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			if c.chooseWhole(in, repeat, p.Lanes) {
				continue
			}
			for lane := range p.Lanes {
				if in.Mask.On(lane) {
					copy(c.lane(in, &in.Dst, repeat, lane)[:size], c.lane(in, c.chosen(in, repeat, lane), repeat, lane))
				}
			}
		}
	}
}

// chooseWhole moves a repeat at once if all its lanes come from one tensor, as they do under most masks of a model.
func (c *Core) chooseWhole(in *isa.Instr, repeat, lanes int) bool {
	from := c.chosen(in, repeat, 0)
	if in.Mask.Form == isa.MaskBitwise || lanes%8 != 0 || from.Buffer == nil {
		return false
	}
	bits := c.bytes(&in.Src2)[selectBit(in, repeat, 0)/8:][:lanes/8]
	same := -(bits[0] & 1)
	if slices.ContainsFunc(bits, func(b byte) bool { return b != same }) {
		return false
	}
	num.Apply(num.Move, num.Type(in.Dst.Type), num.Walk{Repeats: 1, Lanes: lanes}, c.walk(&in.Dst, repeat), c.walk(from, repeat), num.Operand{})
	return true
}
