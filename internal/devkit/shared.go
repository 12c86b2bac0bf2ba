package devkit

import "github.com/aicoresim/aicoresim/isa"

// A SharedMemory is the part of a pipe's memories that library objects use in turns. Each lays out its buffers from the
// same addresses, and must leave before the next moves in.
type SharedMemory struct {
	pipe *Pipe
	// start has the address in each memory at which the first object began, and next that of the next buffer.
	start, next map[isa.Space]int
	tenant      Tenant
}

// A Tenant is a user of [SharedMemory].
type Tenant interface {
	// MoveIn takes the event ids that the tenant needs.
	MoveIn()
	// MoveOut gives them back, and orders the tenant's work before that of the next.
	MoveOut()
}

// Shared returns the pipe's shared memory, ready for the buffers of one more object.
func (p *Pipe) Shared() *SharedMemory {
	p.checkAlive()
	if p.shared == nil {
		p.shared = &SharedMemory{pipe: p, start: map[isa.Space]int{}}
	}
	p.shared.next = map[isa.Space]int{}
	return p.shared
}

// Reserve is [Pipe.Reserve] within the shared memory.
func (s *SharedMemory) Reserve(name string, position Position, count, bytes int) []isa.Buffer {
	k := s.pipe.core
	space := k.spaceOf(position)
	if _, begun := s.start[space]; !begun {
		s.start[space] = k.machine.Local(space).Top()
	}
	bytes = AlignUp(bytes, isa.BlockBytes)
	buffers := k.reserve(name, position, s.start[space]+s.next[space], count, bytes)
	s.next[space] += count * bytes
	return buffers
}

// IsAlive reports whether the pipe has been neither reset nor destroyed since it handed out this memory.
func (s *SharedMemory) IsAlive() bool { return s.pipe.shared == s }

// Occupy makes it t's turn.
func (s *SharedMemory) Occupy(t Tenant) {
	if s.tenant == t {
		return
	}
	if s.tenant != nil {
		s.tenant.MoveOut()
	}
	s.tenant = t
	t.MoveIn()
}
