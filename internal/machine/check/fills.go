package check

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// A fill is a range of UB that one scalar was spread over, or that was computed from no data. Stores of such bytes may
// race unharmed.
type fill struct {
	lo, hi int
	content
}

type content struct {
	// uniform says that the range repeats word, and ignoresData that no data can change what it holds.
	uniform, ignoresData bool
	word                 uint32
}

// fills knows which parts of a core's UB are such.
type fills struct {
	list []fill
	// sawData says that the kernel's own code has taken a value from a tensor.
	sawData bool
}

// mostFills bounds the search that every write to UB makes. To forget one only makes a race look less harmless.
const mostFills = 12

// ofScalar is what an instruction's scalar would fill a range with.
func (c *fills) ofScalar(in *Step) content {
	both := num.Repeated(in.Scalar[:in.Dst.Type.Size()])
	// Once the kernel's own code has seen data, what it passes for a constant may come from there.
	return content{uint32(both) == uint32(both>>32), !in.Operand.fromData && (!c.sawData || both == 0), uint32(both)}
}

// at is the content of what an access reads, if one fill holds it all.
func (c *fills) at(a *isa.Access) content {
	for i := range c.list {
		if f := &c.list[i]; f.lo <= a.Addr && a.End() <= f.hi && a.Buffer.Space == isa.UB {
			return f.content
		}
	}
	return content{}
}

func (c *fills) resultOf(in *Step) content {
	if in.Op == isa.Duplicate || in.Op.SetsValue() {
		in.filled = true
		return c.ofScalar(in)
	}
	var source content
	for i := 0; in.Accesses[i].Mode == isa.Read; i++ {
		source = c.at(&in.Accesses[i])
		if !source.ignoresData {
			return content{}
		}
	}
	in.filled = true
	moves := in.Op == isa.Cast && in.Scalar == [8]byte{} || in.Op == isa.Copy || in.Op == isa.DataCopy
	zero := moves && source.uniform && source.word == 0 // which is 0 in every type
	return content{uniform: zero, ignoresData: !in.Operand.fromData && (!c.sawData || in.Scalar == [8]byte{})}
}

// follow keeps the list up to date.
func (c *fills) follow(in *Step) {
	if len(c.list) == 0 && in.Src0.Buffer != nil || in.Dst.Buffer == nil || in.Dst.Buffer.Space != isa.UB {
		return
	}
	result := c.resultOf(in)
	for _, a := range in.Writes() {
		c.erase(a.Addr, a.End())
		if (result.uniform || result.ignoresData) && a.Count == 1 {
			c.add(fill{a.Addr, a.End(), result})
		}
		c.trim()
	}
}

func (c *fills) trim() {
	for len(c.list) > mostFills {
		// Zeros are what cores most often store alike.
		oldest := max(0, slices.IndexFunc(c.list, func(f fill) bool { return !f.uniform || f.word != 0 }))
		c.list = slices.Delete(c.list, oldest, oldest+1)
	}
}

func (c *fills) erase(lo, hi int) {
	for i := len(c.list) - 1; i >= 0; i-- {
		if c.list[i].lo >= hi || c.list[i].hi <= lo {
			continue
		}
		f := c.list[i]
		c.list = slices.Delete(c.list, i, i+1)
		for _, rest := range [...]fill{{f.lo, lo, f.content}, {hi, f.hi, f.content}} {
			if rest.lo < rest.hi {
				c.list = append(c.list, rest)
			}
		}
	}
}

// add joins a fill with its like neighbours. Single elements that ignore data join whatever they hold.
func (c *fills) add(added fill) {
	const elementBytes = 8
	single := added.hi-added.lo <= elementBytes
	c.list = slices.DeleteFunc(c.list, func(f fill) bool {
		alike := f.content == added.content
		sameBlock := f.hi == added.lo && added.lo%isa.BlockBytes != 0
		mixes := single && f.ignoresData && added.ignoresData && (sameBlock || !f.uniform)
		if f.hi != added.lo && f.lo != added.hi || !alike && !mixes {
			return false
		}
		added.lo, added.hi = min(added.lo, f.lo), max(added.hi, f.hi)
		if !alike {
			added.content = content{ignoresData: true}
		}
		return true
	})
	c.list = append(c.list, added)
}

// storeOf says what an instruction puts in GM.
func (c *fills) storeOf(in *Step) hazard.Store {
	var stored content
	switch {
	case in.Atomic != isa.AtomicNone:
		return hazard.Store{Atomic: in.Atomic, Type: in.Dst.Type}
	case in.Op.SetsValue():
		stored = c.ofScalar(in)
	case len(c.list) == 0:
		return hazard.Store{}
	case in.Op.Form() == isa.FormCopy:
		stored = c.at(&in.Accesses[0])
	}
	to, every := &in.Accesses[len(in.Accesses)-1], period(stored.word)
	inStep := to.Addr%every == 0 && (to.Count == 1 || to.Stride%every == 0)
	if stored.uniform && stored.ignoresData && inStep {
		return hazard.Store{IgnoresData: true, IsConstant: true, Constant: stored.word}
	}
	return hazard.Store{IgnoresData: stored.ignoresData}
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
