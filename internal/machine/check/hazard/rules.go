package hazard

import "github.com/aicoresim/aicoresim/isa"

// A kind of access is a pipe and a mode.
type kind uint8

const numKinds = 32

func kindOf(p isa.Pipe, m isa.AccessMode) kind { return (kind(p)<<2 | kind(m)) % numKinds }
func (k kind) pipe() isa.Pipe                  { return isa.Pipe(k>>2) & isa.All }
func (k kind) mode() isa.AccessMode            { return isa.AccessMode(k & 3) }

func conflicting(a, b isa.AccessMode) bool { return a != b || a == isa.Write }

// rivalsOf gives, for each kind, a bit for every kind whose earlier accesses to the same bytes it must be ordered after.
func rivalsOf(vectorBarriers bool) (rivals [numKinds]uint32) {
	for later := range kind(numKinds) {
		for earlier := range kind(numKinds) {
			if needsOrder(earlier, later, vectorBarriers) {
				rivals[later] |= 1 << earlier
			}
		}
	}
	return rivals
}

func needsOrder(earlier, later kind, vectorBarriers bool) bool {
	switch {
	case !conflicting(earlier.mode(), later.mode()):
		return false
	case earlier.pipe() != later.pipe():
		return earlier != kindOf(isa.S, isa.Read)
	case earlier.mode() == isa.Read:
		return false
	}
	switch later.pipe() {
	case isa.V:
		return vectorBarriers
	case isa.MTE2, isa.MTE3:
		return later.mode() != isa.Read
	case isa.FIX:
		return later != earlier // an atomic and a plain store
	case isa.M:
		return later.mode() == isa.Read // but see orderedByCube
	}
	return false
}

// orderedByCube reports whether an instruction is an Mmad so large that the hardware keeps it behind the last one.
func orderedByCube(in *isa.Instr) bool {
	const fractalsOfC = 10
	m, n, _ := in.Fractals()
	return in.Pipe == isa.M && m*n >= fractalsOfC
}
