package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A TPosition is a buffer's place in the flow of data. It decides the memory, and a queue's flags.
type TPosition uint8

// The positions.
const (
	VECIN   TPosition = iota // UB, loaded for the vector unit
	VECOUT                   // UB, to be stored
	VECCALC                  // UB, for the vector unit's own use
	A1                       // L1, left matrix
	B1                       // L1, right matrix
	C1                       // bias: L1, or UB on chips whose Mmad takes none
	A2                       // L0A
	B2                       // L0B
	C2                       // the bias table, or L0C on those chips
	CO1                      // L0C
	CO2                      // UB, for a cube result on chips without Fixpipe
)

// A placement is a position's memory, and the event by which its queue hands a buffer on.
type placement struct {
	space   isa.Space
	forward HardEvent
}

// withinV is the event of a queue that pipe V both fills and reads. It is a barrier, and takes no id.
const withinV = HardEvent(isa.V<<3 | isa.V)

var positions = [...]struct {
	name string
	placement
}{
	VECIN:   {"VECIN", placement{isa.UB, MTE2_V}},
	VECOUT:  {"VECOUT", placement{isa.UB, V_MTE3}},
	VECCALC: {"VECCALC", placement{isa.UB, 0}},
	A1:      {"A1", placement{isa.L1, MTE2_MTE1}},
	B1:      {"B1", placement{isa.L1, MTE2_MTE1}},
	C1:      {"C1", placement{isa.L1, MTE2_MTE1}},
	A2:      {"A2", placement{isa.L0A, MTE1_M}},
	B2:      {"B2", placement{isa.L0B, MTE1_M}},
	C2:      {"C2", placement{isa.BT, MTE1_M}},
	CO1:     {"CO1", placement{isa.L0C, M_FIX}},
	CO2:     {"CO2", placement{isa.UB, V_MTE3}},
}

func (p TPosition) String() string {
	if int(p) >= len(positions) {
		return fmt.Sprintf("TPosition(%d)", p)
	}
	return positions[p].name
}

func (k *Core) placementOf(position TPosition) placement {
	switch c := k.Chip(); {
	case int(position) >= len(positions):
		k.fail(diag.Parameter, "", "there is no %s", position)
	case position == CO2 && c.Split:
		k.fail(diag.Parameter, "send the result to GM with Fixpipe", "on %s, CO2 is GM and has no buffers", c.Name)
	case position == C1 && !isa.Has(c, isa.MmadBias):
		return placement{isa.UB, MTE2_V}
	case position == C2 && !isa.Has(c, isa.MmadBias):
		return placement{isa.L0C, withinV}
	case position == CO1 && !c.Fixpipe:
		return placement{isa.L0C, M_V}
	}
	return positions[position].placement
}

func (k *Core) spaceOf(position TPosition) isa.Space {
	space := k.placementOf(position).space
	if !k.core.ID.Kind.HasSpace(space) {
		k.fail(diag.Parameter, "choose the kernel type that has this memory, or guard the call with IsAIC or IsAIV",
			"%s is in %s, which an %s core lacks", position, space, k.core.ID.Kind)
	}
	return space
}

// binding gives the position of a TQueBind's buffers, and its event.
func (k *Core) binding(src, dst TPosition) (TPosition, HardEvent) {
	switch [2]TPosition{src, dst} {
	case [2]TPosition{VECIN, VECOUT}:
		return VECIN, MTE2_MTE3
	case [2]TPosition{VECOUT, VECIN}, [2]TPosition{VECOUT, A1}, [2]TPosition{VECOUT, B1}, [2]TPosition{VECOUT, C1}:
		if k.spaceOf(src) == k.spaceOf(dst) {
			return dst, MTE2_MTE3
		}
		return dst, MTE3_MTE1
	case [2]TPosition{A1, A2}, [2]TPosition{B1, B2}, [2]TPosition{C1, C2}:
		return dst, k.placementOf(dst).forward
	case [2]TPosition{CO1, CO2}:
		return src, k.placementOf(src).forward
	}
	k.fail(diag.Parameter, "bind VECIN to VECOUT, or use a TQue", "a TQueBind from %s to %s is not offered", src, dst)
	return 0, 0
}

// reserve takes count adjacent buffers at an address.
func (k *Core) reserve(name string, position TPosition, addr, count, bytes int) []isa.Buffer {
	const furthest = 1 << 48
	space, at := k.spaceOf(position), k.core.Here()
	if count <= 0 || bytes <= 0 || addr < 0 || max(bytes, addr) > furthest {
		k.fail(diag.Parameter, "", "%q cannot be %d x %d B at address %d", name, count, bytes, addr)
	}
	f := k.core.Local(space).Reserve(diag.Buffer{Name: name, Position: position.String(), OffsetBytes: addr, Count: count, Bytes: bytes, Site: at})
	// What tiling holds back of L1 is for messages from the vector cores, which a cube kernel does not have.
	if f != nil && (f.Kind.Fatal() || space == isa.UB || k.core.Mixed) {
		f.Site = at
		if f.Kind.Fatal() {
			k.core.Fail(*f)
		}
		k.core.Report(*f, nil)
	}
	buffers := make([]isa.Buffer, count)
	for i := range buffers {
		buffers[i] = isa.Buffer{Name: name, Space: space, Addr: addr + i*bytes, Bytes: bytes, Index: i, Site: at}
		if count > 1 {
			buffers[i].Name = fmt.Sprintf("%s#%d", name, i)
		}
	}
	return buffers
}
