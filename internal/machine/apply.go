package machine

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// apply gives an instruction its effect on memory, and on the marks that shadow memory. unmarked may be nil.
func (c *Core) apply(in *isa.Instr, unmarked *[numPlanes]uint32) {
	computed := c.Values || c.inputsKnown(in)
	if computed && in.Op == isa.GatherMask && in.Src1.Buffer != nil {
		c.narrowGatherMask(in)
	}
	doubt := c.Doubt
	c.Doubt = Doubt{Unknown: !computed, fromData: true}
	c.reported = false
	c.moveMarks(in, unmarked, computed, doubt)
	if (len(c.fills) > 0 || in.Src0.Buffer == nil) && in.Dst.Buffer != nil && in.Dst.Buffer.Space == isa.UB {
		c.noteFills(in, doubt)
	}
	if !computed {
		c.forget(in)
		return
	}
	var finite bool
	if c.infinite.on {
		finite = c.computeWatched(in, doubt)
	} else {
		finite = c.compute(in)
	}
	if !finite && !c.Chip.InfNaN {
		c.saturate(in)
	}
	if !c.Values {
		for _, a := range c.writes() {
			c.mark(knownPlane, a.Buffer.Space, a.Region, 0)
		}
	}
}

// inputsKnown decides what a timing-only run still computes: whatever follows from integer tensors and integer
// constants alone, since indices and group lists steer a kernel's course.
func (c *Core) inputsKnown(in *isa.Instr) bool {
	if c.Doubt.Unknown || in.Dst.Buffer != nil && in.Dst.Buffer.Space != isa.UB {
		return false
	}
	if c.accesses[0].Mode != isa.Read {
		return in.Op == isa.SetValue || !in.Dst.Type.IsFloat()
	}
	for i := range c.accesses {
		a := &c.accesses[i]
		switch {
		case a.Mode != isa.Read:
		case a.Buffer.Space == isa.GM:
			return c.GM.Tensors[a.Buffer.Index].Data != nil
		case c.marked[knownPlane] == 0 || !c.marks[knownPlane][a.Buffer.Space].All(a.Region):
			return false
		}
	}
	return true
}

// forget notes that what an instruction writes is not known.
func (c *Core) forget(in *isa.Instr) {
	switch b := in.Dst.Buffer; {
	case b == nil:
	case b.Space == isa.GM:
		c.GM.Tensors[b.Index].Data = nil
	case !c.marks[knownPlane][b.Space].Untouched():
		for _, a := range c.writes() {
			c.marks[knownPlane][b.Space].Clear(a.Region)
		}
	}
}

// writes is the end of the footprint of the instruction in progress.
func (c *Core) writes() []isa.Access {
	first := len(c.accesses)
	for first > 0 && c.accesses[first-1].Mode != isa.Read {
		first--
	}
	return c.accesses[first:]
}

// compute writes the result, and reports whether all that it calculated is finite.
func (c *Core) compute(in *isa.Instr) (finite bool) {
	switch in.Op.Form() {
	case isa.FormElementwise:
		return c.elementwise(in)
	case isa.FormReduce:
		return c.reduce(in)
	case isa.FormCompare:
		c.compare(in)
	case isa.FormSelect:
		c.choose(in)
	case isa.FormBrcb:
		num.Broadcast(in.Dst.Type.Size(), in.Repeat, c.walk(&in.Dst, 0), c.bytes(&in.Src0))
	case isa.FormCopy:
		return c.copy(in)
	case isa.FormND2NZ:
		c.nd2nz(in)
	case isa.FormMmad:
		c.mmad(in)
	case isa.FormFixpipe:
		return c.fixpipe(in)
	case isa.FormValue:
		if size := c.accesses[0].Bytes; in.Op == isa.GetValue {
			copy(in.Scalar[:size], c.bytes(&in.Src0))
		} else {
			copy(c.bytes(&in.Dst), in.Scalar[:size])
		}
	default:
		c.rearrange(in)
	}
	return true
}

// eachResult visits the bytes of each element that the instruction wrote.
func (c *Core) eachResult(in *isa.Instr, visit func(addr int, element []byte)) {
	size, dst := in.Dst.Type.Size(), c.bytes(&in.Dst)
	for _, a := range c.writes() {
		for i := range a.Count {
			for addr, end := a.Addr+i*a.Stride, a.Addr+i*a.Stride+a.Bytes; addr < end && addr-in.Dst.Addr < len(dst); addr += size {
				visit(addr, dst[addr-in.Dst.Addr:])
			}
		}
	}
}

// saturate turns the instruction's infinities into the largest finite values, and its NaNs into 0.
func (c *Core) saturate(in *isa.Instr) {
	if t := num.Type(in.Dst.Type); in.Dst.Buffer != nil && t.IsFloat() {
		c.eachResult(in, func(_ int, element []byte) { c.storeFloat(t, element, num.LoadFloat(t, element)) })
	}
}

// storeFloat rounds a result as the chip does, and reports whether it is finite.
func (c *Core) storeFloat(t num.Type, element []byte, v float64) (finite bool) {
	if math.IsNaN(v) {
		v = float64(math.Float32frombits(0x7fc00000)) // the one NaN of package num
	}
	num.StoreFloat(t, element, v)
	if finite = num.AllFinite(t, element[:t.Size()]); finite || c.Chip.InfNaN {
		return finite
	}
	if v = max(-num.MaxFinite(t), min(num.MaxFinite(t), v)); math.IsNaN(v) {
		v = 0
	}
	num.StoreFloat(t, element, v)
	c.clamped = true
	return true
}
