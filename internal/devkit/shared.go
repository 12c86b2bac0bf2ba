package devkit

import "github.com/aicoresim/aicoresim/isa"

// A SharedMemory is the part of a pipe's memories that library objects use in turns. Each lays out its buffers from the
// same addresses, and must leave before the next moves in.
type SharedMemory struct {
	pipe *Pipe
	// start has the address in each memory at which the first object began.
	start  map[isa.Space]int
	tenant Tenant
}

// A Tenant is a user of [SharedMemory].
type Tenant interface {
	// MoveIn takes the event ids that the tenant needs.
	MoveIn()
	// MoveOut gives them back, and orders the tenant's work before that of the next.
	MoveOut()
	// Leave finishes the tenant's work, since the pipe is about to end.
	Leave()
}

// Shared returns the pipe's shared memory.
func (p *Pipe) Shared() *SharedMemory {
	p.checkAlive()
	if p.shared == nil {
		p.shared = &SharedMemory{pipe: p, start: map[isa.Space]int{}}
	}
	return p.shared
}

// Layout returns a [Pipe.Reserve] for one more object, within the shared memory.
func (s *SharedMemory) Layout() func(name string, position Position, count, bytes int) []isa.Buffer {
	k, next := s.pipe.core, map[isa.Space]int{}
	return func(name string, position Position, count, bytes int) []isa.Buffer {
		space := k.spaceOf(position)
		if _, begun := s.start[space]; !begun {
			s.start[space] = k.machine.Local(space).Top()
		}
		bytes = AlignUp(bytes, isa.BlockBytes)
		buffers := k.reserve(name, position, s.start[space]+next[space], count, bytes)
		next[space] += count * bytes
		return buffers
	}
}

func (s *SharedMemory) close() {
	if s != nil && s.tenant != nil {
		s.tenant.Leave()
	}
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
