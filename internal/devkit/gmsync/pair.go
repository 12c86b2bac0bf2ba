package gmsync

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A Slot names one flag of a workspace. With Mixed, each event has two flags for every block of the launch, and not one.
type Slot struct {
	BlockIdx, EventID int
	Mixed             bool
}

// IBSet waits until the flag is 0, and makes it 1.
func IBSet(gm, ub devkit.View, slot Slot) { flip("IBSet", gm, ub, slot, 0) }

// IBWait waits until the flag is 1, and makes it 0.
func IBWait(gm, ub devkit.View, slot Slot) { flip("IBWait", gm, ub, slot, 1) }

func flip(name string, gm, ub devkit.View, slot Slot, from int) {
	if !gm.Core().IsAIV() {
		return
	}
	c := begin(name, name, gm)
	cores := c.BlockNum()
	if slot.Mixed {
		cores *= 2
	}
	if slot.BlockIdx < 0 || slot.BlockIdx >= cores || slot.EventID < 0 || slot.EventID > math.MaxInt32 {
		c.Fail(diag.Parameter, "", "%s: blockIdx is %d and eventID %d; they must be 0 to %d, and 0 or more",
			name, slot.BlockIdx, slot.EventID, cores-1)
	}
	place := slot.EventID*cores + slot.BlockIdx
	c.needs("gmWorkspace", gm, place+1)
	c.needs("ubWorkspace", ub, 1)

	flag := gm.At(place * flagWords)
	c.drain()
	c.poll(ub, flag, 1, func() bool { return ub.GetValue().Int() == from })
	ub.SetValue(devkit.Int(int64(1 - from)))
	c.signal(flag, ub, 1, isa.S)
	c.drain()
}
