package machine

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// A constantFill is a range of UB that repeats one constant, whatever the data. Two stores of the same fill may race unharmed.
type constantFill struct {
	lo, hi int
	word   uint32
}

// mostFills bounds the search that every write to UB makes. To forget one only makes a race look less harmless.
const mostFills = 8

// constantOf gives the word that the scalar of a Duplicate or SetValue repeats, if no data can change it.
func (c *Core) constantOf(in *isa.Instr, doubt Doubt) (word uint32, ok bool) {
	both := num.Repeated(in.Scalar[:in.Dst.Type.Size()])
	// Once Go code has seen data, what it passes for a constant may come from there.
	return uint32(both), !doubt.fromData && uint32(both) == uint32(both>>32) && (c.trusted == 0 || both == 0)
}

func (c *Core) fillAround(r isa.Region) (word uint32, ok bool) {
	for _, f := range c.fills {
		if f.lo <= r.Addr && r.End() <= f.hi {
			return f.word, true
		}
	}
	return 0, false
}

func (c *Core) isFilled(in *isa.Instr) bool {
	_, ok := c.fillAround(c.accesses[0].Region)
	return ok && in.Src0.Buffer.Space == isa.UB
}

// noteFills follows an instruction that writes UB.
func (c *Core) noteFills(in *isa.Instr, doubt Doubt) {
	var word uint32
	constant := false
	switch in.Op {
	case isa.Duplicate, isa.SetValue:
		word, constant = c.constantOf(in, doubt)
	case isa.Cast, isa.Copy, isa.DataCopy:
		if len(c.accesses) == 2 && in.Src0.Buffer.Space == isa.UB {
			word, constant = c.fillAround(c.accesses[0].Region)
			constant = constant && word == 0 // which is 0 in every type
		}
	}
	for _, a := range c.writes() {
		c.eraseFills(a.Addr, a.End())
		if constant && a.Count == 1 {
			c.addFill(constantFill{a.Addr, a.End(), word})
		}
	}
}

func (c *Core) eraseFills(lo, hi int) {
	for i := len(c.fills) - 1; i >= 0; i-- {
		f := c.fills[i]
		if f.lo >= hi || f.hi <= lo {
			continue
		}
		c.fills = slices.Delete(c.fills, i, i+1)
		for _, rest := range [...]constantFill{{f.lo, lo, f.word}, {hi, f.hi, f.word}} {
			if rest.lo < rest.hi {
				c.fills = append(c.fills, rest)
			}
		}
	}
	c.fills = c.fills[max(0, len(c.fills)-mostFills):]
}

func (c *Core) addFill(added constantFill) {
	c.fills = slices.DeleteFunc(c.fills, func(f constantFill) bool {
		joins := f.word == added.word && (f.hi == added.lo || f.lo == added.hi)
		if joins {
			added.lo, added.hi = min(added.lo, f.lo), max(added.hi, f.hi)
		}
		return joins
	})
	c.fills = append(c.fills, added)
}

// storeOf says what an instruction puts in GM.
func (c *Core) storeOf(in *isa.Instr) hazard.Store {
	var word uint32
	constant := false
	switch {
	case in.Atomic != isa.AtomicNone:
		return hazard.Store{Atomic: in.Atomic, Type: in.Dst.Type}
	case in.Op == isa.SetValue:
		word, constant = c.constantOf(in, c.Doubt)
	case in.Op.Form() == isa.FormCopy && in.Src0.Buffer.Space == isa.UB:
		word, constant = c.fillAround(c.accesses[0].Region)
	}
	if to := &c.accesses[len(c.accesses)-1]; !constant || to.Addr%period(word) != 0 || to.Count > 1 && to.Stride%period(word) != 0 {
		return hazard.Store{}
	}
	return hazard.Store{Constant: word, IsConstant: true}
}

// period is the fewest bytes after which a word repeats itself.
func period(word uint32) int {
	switch {
	case uint16(word) != uint16(word>>16):
		return 4
	case uint8(word) != uint8(word>>8):
		return 2
	}
	return 1
}
