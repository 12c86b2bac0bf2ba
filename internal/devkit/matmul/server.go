package matmul

import (
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
)

// A request is one of a client's calls: some work, or else whole products.
type request struct {
	// object is nil for work that is no Matmul's.
	object   *object
	work     func(serving)
	products []product
	// paired products wait for the other vector core's.
	paired bool
	// reply asks for one when C is in GM.
	reply bool
	quits bool
}

// serving is what a request's work is done with.
type serving struct {
	*cube
	server *server
	vector int
}

func (s serving) reply() {
	k := s.server.pipe.Core()
	k.Machine().Reply(s.vector, isa.FIX, call, k.Here())
}

// An object says which Matmul a request is for. The two vector cores share one if they agree on its tiling.
type object struct {
	index  int
	tiling Tiling
	config Config
}

type server struct {
	pipe    *devkit.Pipe
	objects map[object]*cube
	// made has them in a fixed order.
	made    []*cube
	clients int
	// pair has each vector core's paired request, until all are there.
	pair []*request
	// l1Floor is the lowest address of the vector cores' own buffers in L1.
	l1Floor int
}

// Serve is REGIST_MATMUL_OBJ on the cube core of a mixed kernel. It does what the group's vector cores ask for, in
// the order in which their requests arrive, until all have closed their [Connection]. As on the chip, one that has
// begun to Iterate has the cube to itself until its last tile.
func Serve(pipe *devkit.Pipe) {
	k := pipe.Core()
	at, vectors := k.Here(), k.Machine().VectorsInGroup()
	s := server{
		pipe: pipe, objects: map[object]*cube{}, clients: vectors, pair: make([]*request, vectors),
		l1Floor: k.Chip().L1Bytes,
	}
	for vector := range vectors {
		k.Machine().Reply(vector, isa.MTE3, call, at)
	}
	for from := machine.AnyVector; s.clients > 0; {
		k.Machine().Serve(from, call, at, func(vector int, content any) {
			r := content.(request)
			k.ChargeScalar(requestWork)
			s.handle(vector, &r)
			from = s.next(vector)
		})
	}
}

// next is the vector core whose request comes after one of this core's.
func (s *server) next(vector int) int {
	switch {
	case slices.ContainsFunc(s.made, func(c *cube) bool { return c.iterated != nil }):
		return vector
	case s.isPairing():
		return slices.Index(s.pair, nil)
	}
	return machine.AnyVector
}

func (s *server) isPairing() bool {
	return slices.ContainsFunc(s.pair, func(r *request) bool { return r != nil })
}

func (s *server) handle(vector int, r *request) {
	at := serving{server: s, vector: vector}
	if r.object != nil {
		at.cube = s.cubeOf(r.object)
	}
	switch {
	case r.quits:
		for _, c := range s.made {
			c.end()
		}
		s.clients--
	case r.paired:
		s.pair[vector] = r
	case r.work != nil:
		r.work(at)
	default:
		at.run(r.products, waitNow)
	}
	if r.reply && !r.paired {
		at.reply()
	}
	switch {
	case !slices.Contains(s.pair, nil):
		s.runPair()
	case s.isPairing() && s.clients < len(s.pair):
		s.pipe.Core().Fail(diag.Deadlock, "give the core that has less work calls with fakeMsg",
			"Matmul: with ibShare the two vector cores must call IterateAll equally often, and one has ended")
	}
}

// runPair lets the second core's products find in L1 what the first's have loaded. If they share both A and B, they
// are the same products.
func (s *server) runPair() {
	done := false
	for _, r := range s.pair {
		if !done {
			s.cubeOf(r.object).run(r.products, waitLater)
		}
		done = done || r.object.config.sharesBoth() && len(r.products) > 0
	}
	for vector, r := range s.pair {
		s.cubeOf(r.object).flush()
		if r.reply {
			serving{server: s, vector: vector}.reply()
		}
	}
	clear(s.pair)
}

func (s *server) cubeOf(o *object) *cube {
	c := s.objects[*o]
	if c == nil {
		c = newSharedCube(s.pipe, o.tiling, o.config)
		s.objects[*o], s.made = c, append(s.made, c)
		s.checkL1()
	}
	return c
}
