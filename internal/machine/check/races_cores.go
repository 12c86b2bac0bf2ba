package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// launchRaces words the races between cores, which package hazard finds in sweeps over its logs of GM.
type launchRaces struct {
	*env
	// undecided is the first race that only values could judge.
	undecided *diag.Site
	// flagStores are the lines of stores that may be flags. polled has the bytes for which reads have waited.
	flagStores map[*diag.Site]bool
	polled     map[polledLine]uint64
	// suspects are the races of a read with such a store. They are none if the read turns out to poll.
	suspects  []suspect
	suspectAt map[suspectKey]int
}

func newLaunchRaces(e *env) *launchRaces {
	return &launchRaces{env: e, flagStores: map[*diag.Site]bool{}, polled: map[polledLine]uint64{}, suspectAt: map[suspectKey]int{}}
}

func (l *launchRaces) finish() {
	l.hazards.Finish()
	l.reportSuspects()
	for _, t := range l.GM.Tensors {
		if l.hazards.Forgot(&t.Buffer) && l.Log.On(raceKinds...) && (t.Role != memory.Resident || l.hazards.Stored(&t.Buffer)) {
			message := fmt.Sprintf("%q has over %d accesses that follow no pattern, so a race with an early one may have been missed", t.Name, hazard.MaxEntries)
			l.Log.Add(diag.Finding{Kind: diag.CheckLimit, Message: message, Remedy: "check a smaller shape, and time this one with --disable check-limit"}, nil)
			l.skip(raceKinds...)
		}
	}
}

// judge takes what the race checker's sweeps find.
func (l *launchRaces) judge(r hazard.Race) (reported bool) {
	if l.excuse(r) {
		return false
	}
	l.report(r, false)
	return true
}

func (l *launchRaces) report(r hazard.Race, equal bool) {
	// The finding goes to the reader, or else to the atomic store, or else to the later block.
	first, second := &r.First, &r.Second
	if first.Mode == isa.Read || first.Mode == isa.Atomic && second.Mode == isa.Write || first.Mode == second.Mode && first.Block > second.Block {
		r.First, r.Second = r.Second, r.First
	}
	f := diag.Finding{Kind: diag.RaceCores, Site: second.Site, Core: second.Core.String(), Pipe: second.Pipe.String(),
		Instruction: second.Op.String()}
	l.grade(&f, &r, equal)
	l.Log.Add(f, func(f *diag.Finding) {
		bytes, writer, other := span(second.Buffer, r.Shared), l.nameOf(first), l.nameOf(second)
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s on %s writes them here", first.Op, writer), Site: first.Site}}
		f.Parties = partiesOf(&r, 0)
		switch second.Mode {
		case isa.Read:
			f.Message = fmt.Sprintf("%s reads %s, which %s writes, and nothing orders them", other, bytes, writer)
		case isa.Atomic:
			f.Message = fmt.Sprintf("%s stores atomically to %s, which %s overwrites, and nothing orders them", other, bytes, writer)
		default:
			f.Message = fmt.Sprintf("%s and %s both write %s, and whichever is later wins", writer, other, bytes)
			f.Remedy = "give each core bytes of its own, in whole blocks of 32 B if it stores with DataCopy; or make the stores atomic"
		}
		if f.Remedy == "" && f.Kind == diag.RaceCores && !l.blameSignal(f, first, second) && !l.blameSignal(f, second, first) {
			f.Remedy = l.crossRemedy(first, second)
		}
		describeStores(f, &r, writer+" and "+other, bytes)
	})
}

func (l *launchRaces) nameOf(p *hazard.Party) string {
	if l.InRounds() {
		return fmt.Sprint("block ", p.Block)
	}
	return p.Core.String()
}

// crossRemedy names the means that this launch has to order a write and another core's access.
func (l *launchRaces) crossRemedy(write, other *hazard.Party) string {
	const ownBytes = "give each block bytes of its own, or split the work into two launches"
	switch {
	case l.InRounds():
		return "with more blocks than cores nothing can order them: " + ownBytes
	case !l.Chip.CrossCoreFlags && isa.Has(l.Chip, isa.SoftwareSyncAll):
		return "call SoftSyncAll between the two"
	case !l.Chip.CrossCoreFlags:
		return "this chip cannot order its cores: " + ownBytes
	case write.Core.Kind != other.Core.Kind && write.Core.Group != other.Core.Group:
		return "call SyncAllMixed between the two"
	case write.Core.Kind == other.Core.Kind:
		return "call SyncAll between the two"
	}
	setOn := func(p isa.Pipe) string {
		if p == isa.S {
			return "any pipe"
		}
		return "PIPE_" + p.String()
	}
	return fmt.Sprintf("whichever should be first calls CrossCoreSetFlag in mode 2 afterwards (%s on %s, or %s on %s), "+
		"and the other calls CrossCoreWaitFlag before", write.Core, setOn(write.Pipe), other.Core, setOn(other.Pipe))
}
