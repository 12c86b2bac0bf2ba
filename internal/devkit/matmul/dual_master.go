package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// NewDualMaster is Init on any core of a mixed kernel whose cube core runs the kernel too. It has all the settings
// itself, so the cores only meet before and after each IterateAll.
func NewDualMaster(pipe *devkit.Pipe, t Tiling, config Config) *Matmul {
	k := pipe.Core()
	if k.IsAIC() {
		return NewShared(pipe, t, config)
	}
	return (&Connection{core: k}).New(0, t, config)
}

// A master is the cube core's worker in such a kernel.
type master struct{ *cube }

func (m master) run(products []product, _ wait) {
	core := m.core.Machine()
	waiting := make([]bool, core.VectorsInGroup())
	for vector := range waiting {
		core.Serve(vector, call, m.core.Here(), func(_ int, content any) { waiting[vector] = content.(request).reply })
	}
	m.cube.run(products, waitNow)
	for vector, waits := range waiting {
		if waits {
			core.Reply(vector, isa.FIX, call, m.core.Here())
		}
	}
}
