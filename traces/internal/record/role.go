package record

import (
	"github.com/aicoresim/aicoresim/isa"
)

// A Role says what an instruction does with its pipe's time.
type Role uint8

// The roles.
const (
	Working Role = iota
	Waiting      // for a flag, or at a barrier
	Setting      // a flag, which takes none of it
)

// RoleOf gives an instruction's role.
func RoleOf(in *isa.Instr) Role {
	switch in.Op {
	case isa.WaitFlag, isa.CrossCoreWaitFlag, isa.PipeBarrier:
		return Waiting
	case isa.SetFlag, isa.CrossCoreSetFlag:
		return Setting
	}
	return Working
}

// IsInserted reports whether the compiler's auto-sync added an instruction. Its line is that of the call after it.
func IsInserted(in *isa.Instr) bool { return in.Call == "auto-sync" }
