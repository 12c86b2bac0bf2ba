package gmsync

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The blocks take turns in the order of their numbers, round after round. A block that has had its turn puts the round's
// number in its flag, and the last one clears them all. Each keeps that number in UB, after its copy of the flags.

type turns struct {
	call
	gm, ub devkit.View
	blocks int
}

func beginTurns(name string, gm, ub devkit.View) turns {
	t := turns{begin("WaitPreBlock", name, gm), gm, ub, gm.Core().BlockNum()}
	if t.TaskRation() > 1 {
		t.Fail(diag.Parameter, "launch a vector kernel, or a mixed one with one vector core in a group",
			"%s has a flag for each block, and each block of this kernel has two vector cores", name)
	}
	t.needs("gmWorkspace", gm, t.blocks)
	t.needs("ubWorkspace", ub, t.blocks+1)
	t.drain()
	return t
}

func (t turns) round() devkit.View { return t.ub.At(t.blocks * flagWords) }

func (t turns) clear() {
	devkit.Duplicate(t.ub, devkit.Int(0), devkit.Count(t.blocks*flagWords))
	t.signal(t.gm, t.ub, t.blocks, isa.V)
}

// InitDetermineComputeWorkspace starts the first round.
func InitDetermineComputeWorkspace(gm, ub devkit.View) {
	if !gm.Core().IsAIV() {
		return
	}
	t := beginTurns("InitDetermineComputeWorkspace", gm, ub)
	if t.BlockIdx() == 0 {
		t.clear()
	}
	t.round().SetValue(devkit.Int(1))
	t.drain()
}

// WaitPreBlock waits until the blocks before this one have had their turn, and no others.
func WaitPreBlock(gm, ub devkit.View) {
	if !gm.Core().IsAIV() {
		return
	}
	t := beginTurns("WaitPreBlock", gm, ub)
	t.poll(ub, gm, t.blocks, func() bool {
		mine := t.isMine()
		t.Handshake(isa.S, isa.MTE2, t.name)
		return mine
	})
	t.drain()
}

func (t turns) isMine() bool {
	round := t.round().GetValue().Int()
	for block := range t.blocks {
		want := 0
		if block < t.BlockIdx() {
			want = round
		}
		// The workspace need not be cleared: until block 0 has done so, the others count on junk not to match.
		flag := t.ub.At(block * flagWords).GetValue()
		if t.ScalarFromBits(tensor.Int32, flag.Bits(tensor.Int32), flag.Doubt().Harmless()).Int() != want {
			return false
		}
	}
	return true
}

// NotifyNextBlock ends this block's turn, once all its work so far is done.
func NotifyNextBlock(gm, ub devkit.View) {
	if !gm.Core().IsAIV() {
		return
	}
	t := beginTurns("NotifyNextBlock", gm, ub)
	round := t.round().GetValue()
	if own := t.BlockIdx() * flagWords; t.BlockIdx() < t.blocks-1 {
		t.Handshake(isa.S, isa.V, t.name)
		devkit.Duplicate(ub.At(own), round, devkit.Count(flagWords))
		t.signal(gm.At(own), ub.At(own), 1, isa.V)
	} else {
		t.clear()
	}
	t.round().SetValue(round.Add(devkit.Int(1)))
	t.drain()
}
