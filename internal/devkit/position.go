package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A Position is a buffer's place in the flow of data. It decides the memory, and a queue's flags.
type Position uint8

// The positions.
const (
	VECIN     Position = iota // UB, loaded for the vector unit
	VECOUT                    // UB, to be stored
	VECCALC                   // UB, for the vector unit's own use
	A1                        // L1, left matrix
	B1                        // L1, right matrix
	C1                        // bias: L1, or UB on chips whose Mmad takes none
	A2                        // L0A
	B2                        // L0B
	C2                        // the bias table, or L0C on those chips
	CO1                       // L0C
	CO2                       // UB, for a cube result on chips without Fixpipe
	C2PIPE2GM                 // the Fixpipe buffer
	TSCM                      // L1, which a vector core may also reserve for its Matmul
)

// A placement is a position's memory, and the event by which its queue hands a buffer on.
type placement struct {
	space   isa.Space
	forward Event
}

// The events of a queue that one pipe both fills and reads. Each is a barrier, and takes no id.
const (
	withinV   = Event(isa.V<<3 | isa.V)
	withinFIX = Event(isa.FIX<<3 | isa.FIX)
)

var positions = [...]struct {
	name string
	placement
}{
	VECIN:   {"VECIN", placement{isa.UB, MTE2_V}},
	VECOUT:  {"VECOUT", placement{isa.UB, V_MTE3}},
	VECCALC: {"VECCALC", placement{isa.UB, MTE2_MTE3}},
	A1:      {"A1", placement{isa.L1, MTE2_MTE1}},
	B1:      {"B1", placement{isa.L1, MTE2_MTE1}},
	C1:      {"C1", placement{isa.L1, MTE2_MTE1}},
	A2:      {"A2", placement{isa.L0A, MTE1_M}},
	B2:      {"B2", placement{isa.L0B, MTE1_M}},
	C2:      {"C2", placement{isa.BT, MTE1_M}},
	CO1:     {"CO1", placement{isa.L0C, M_FIX}},
	CO2:     {"CO2", placement{isa.UB, V_MTE3}},

	C2PIPE2GM: {"C2PIPE2GM", placement{isa.FB, withinFIX}},
	TSCM:      {"TSCM", placement{isa.L1, MTE2_MTE1}},
}

func (p Position) String() string {
	if int(p) >= len(positions) {
		return fmt.Sprintf("TPosition(%d)", p)
	}
	return positions[p].name
}

func (k *Core) placementOf(position Position) placement {
	c := k.Chip()
	switch {
	case int(position) >= len(positions):
		k.Fail(diag.Parameter, "", "there is no %s", position)
	case position == CO2 && c.Split:
		k.Fail(diag.Parameter, "send the result to GM with Fixpipe", "on %s, CO2 is GM and has no buffers", c.Name)
	case position == C2PIPE2GM:
		k.Needs("the Fixpipe buffer", hasFixpipe)
	case position == C1 && !isa.Has(c, isa.MmadBias):
		return placement{isa.UB, MTE2_V}
	case position == C2 && !isa.Has(c, isa.MmadBias):
		return placement{isa.L0C, withinV}
	case position == CO1 && !c.Fixpipe:
		return placement{isa.L0C, M_V}
	}
	return positions[position].placement
}

// SpaceOf is the memory of a position, which this core may lack.
func (k *Core) SpaceOf(position Position) isa.Space { return k.placementOf(position).space }

func (k *Core) spaceOf(position Position) isa.Space {
	space := k.placementOf(position).space
	if !k.machine.ID.Kind.HasSpace(space) {
		k.Fail(diag.Parameter, "choose the kernel type that has this memory, or guard the call with IsAIC or IsAIV",
			"%s is in %s, which an %s core lacks", position, space, k.machine.ID.Kind)
	}
	return space
}

// binding gives the position of a TQueBind's buffers, and its event.
func (k *Core) binding(src, dst Position) (Position, Event) {
	switch [2]Position{src, dst} {
	case [2]Position{VECIN, VECOUT}:
		return VECIN, MTE2_MTE3
	case [2]Position{VECOUT, VECIN}, [2]Position{VECOUT, A1}, [2]Position{VECOUT, B1}, [2]Position{VECOUT, C1}:
		if k.spaceOf(src) == k.spaceOf(dst) {
			return dst, MTE2_MTE3
		}
		return dst, MTE3_MTE1
	case [2]Position{A1, A2}, [2]Position{B1, B2}, [2]Position{C1, C2}, [2]Position{C1, C2PIPE2GM}:
		return dst, k.placementOf(dst).forward
	case [2]Position{CO1, CO2}:
		return src, k.placementOf(src).forward
	}
	k.Fail(diag.Parameter, "bind VECIN to VECOUT, or use a TQue", "a TQueBind from %s to %s is not offered", src, dst)
	return 0, 0
}
