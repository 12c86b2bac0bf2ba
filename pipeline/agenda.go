package pipeline

import (
	"math"
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
)

// An agenda has the moments at which a pipe needs something shared. The earliest comes first; ties go by core and then
// by pipe. It is a tournament: each core enters its own earliest at a leaf, and node i holds the winner of 2i and 2i+1.
type agenda []appointment

type appointment struct {
	time Time
	who  int // the core, then the pipe
}

const never Time = math.MaxInt64 - 1

func (a appointment) core() int      { return a.who >> pipeBits }
func (a appointment) pipe() isa.Pipe { return isa.Pipe(a.who) & isa.All }

// A diary has one core's appointments, of which a pipe has at most one.
type diary struct {
	booked uint8
	times  [isa.All + 1]Time
}

func (d *diary) book(p isa.Pipe, t Time) { d.booked, d.times[p&isa.All] = d.booked|1<<(p&isa.All), t }
func (d *diary) strike(p isa.Pipe)       { d.booked &^= 1 << (p & isa.All) }
func (d *diary) has(p isa.Pipe) bool     { return d.booked>>p&1 == 1 }

func newAgenda(cores int) agenda {
	g := make(agenda, 2<<bits.Len(uint(max(1, cores)-1)))
	for i := range g {
		g[i].time = never
	}
	return g
}

// first is at never if there is none.
func (g agenda) first() appointment { return g[1] }

// enter must follow any change to a core's diary.
func (g agenda) enter(core int, d *diary) {
	time, who := never, 0
	for left := uint(d.booked); left != 0; left &= left - 1 {
		if p := bits.TrailingZeros(left) & int(isa.All); d.times[p] < time {
			time, who = d.times[p], p
		}
	}
	who |= core << pipeBits
	for i := uint(len(g)/2 + core); i > 1; i /= 2 {
		g[i] = appointment{time, who}
		// It compiles to no branch, which the host could not predict.
		if rival := g[i^1]; rival.time < time+Time(i&1) {
			time, who = rival.time, rival.who
		}
	}
	g[1] = appointment{time, who}
}
