package matmul

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A request is a call of a [Client]'s, with all that its setters have said.
type request struct {
	step   step
	object object
	setup  product
	c      devkit.View
	atomic bool
	// reply asks for one when C is in GM.
	reply bool
}

type step uint8

const (
	firstTile step = iota
	nextTile
	takeTile
	allTiles
	end
	quit
)

// An object says which Matmul a request is for. The two vector cores share one if they agree on its tiling.
type object struct {
	index   int
	tiling  Tiling
	in, out tensor.DType
}

type server struct {
	pipe    *devkit.Pipe
	objects map[object]*Matmul
	// made has them in a fixed order.
	made    []*Matmul
	clients int
}

// Serve is REGIST_MATMUL_OBJ on the cube core of a mixed kernel. It does what the group's vector cores ask for, in
// the order in which their requests arrive, until all have closed their [Connection]. As on the chip, one that has
// begun to Iterate has the cube to itself until its last tile.
func Serve(pipe *devkit.Pipe) {
	k := pipe.Core()
	at := k.Here()
	s := server{pipe: pipe, objects: map[object]*Matmul{}, clients: k.Machine().VectorsInGroup()}
	for vector := range s.clients {
		k.Machine().Reply(vector, isa.MTE3, call, at)
	}
	for from := machine.AnyVector; s.clients > 0; {
		k.Machine().Serve(from, call, at, func(vector int, content any) {
			r := content.(request)
			k.ChargeScalar(requestWork)
			s.handle(&r)
			if r.reply {
				k.Machine().Reply(vector, isa.FIX, call, k.Here())
			}
			from = machine.AnyVector
			if slices.ContainsFunc(s.made, func(mm *Matmul) bool { return mm.iterated != nil }) {
				from = vector
			}
		})
	}
}

func (s *server) handle(r *request) {
	if r.step == quit {
		for _, mm := range s.made {
			mm.End()
		}
		s.clients--
		return
	}
	mm := s.objects[r.object]
	if mm == nil {
		mm = NewShared(s.pipe, r.object.tiling, r.object.in, r.object.out)
		s.objects[r.object], s.made = mm, append(s.made, mm)
	}
	switch r.step {
	case firstTile:
		mm.adopt(r.setup)
		mm.Iterate()
	case nextTile:
		mm.Iterate()
	case takeTile:
		mm.GetTensorC(r.c.On(mm.core), r.atomic)
		if mm.iterated.done == mm.iterated.tiles() {
			mm.endIteration()
		}
	case allTiles:
		mm.adopt(r.setup)
		mm.IterateAll(r.c.On(mm.core), r.atomic)
	default:
		mm.End()
	}
}

// adopt takes over another core's settings.
func (mm *Matmul) adopt(setup product) {
	setup.tiling, setup.a, setup.b = &mm.tiling, setup.a.On(mm.core), setup.b.On(mm.core)
	*mm.edit() = setup
}
