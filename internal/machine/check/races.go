package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// races finds the accesses of a core that nothing orders after an earlier one of the same core.
type races struct {
	*scope
	launch *launchRaces
	flags  *Flags
	fills  *fills
	// contests are those of the store in progress.
	contests []contest
}

func (c *races) check(in *Step, unordered bool) {
	contested := false
	if unordered {
		all := c.order.Races(in.Instr, in.Accesses)
		c.putLatestFirst(all)
		for i := range all {
			if all[i].Overwrites() {
				contested = true
			} else {
				c.reportRace(&all[i], all, false)
			}
		}
	}
	var store hazard.Store
	if in.InSharedGM && c.logsAccesses && c.Writable(in.Dst.Buffer) {
		store = c.fills.storeOf(in)
		c.findRivals(in, store, contested)
	}
	c.order.Record(in.Instr, in.Accesses, in.Use(), store)
	c.flags.issued[in.Pipe&isa.All]++
}

// putLatestFirst matters because a line's first race gives its finding the text. If that is with a pipe that has waited
// for the other parties, then one flag cures all.
func (c *races) putLatestFirst(all []hazard.Race) {
	for i := 1; i < len(all); i++ {
		later, lead := &all[i].First, &all[0].First
		crossesPipes := later.Pipe != all[i].Second.Pipe && lead.Pipe != all[0].Second.Pipe
		if crossesPipes && later.Pipe != lead.Pipe && c.order.Awaited(later.Pipe, lead) {
			all[0], all[i] = all[i], all[0]
		}
	}
}

var raceKinds = []diag.Kind{diag.RacePipes, diag.RaceInPipe, diag.RaceCores}

func hazardName(r *hazard.Race) string {
	switch {
	case r.Second.Mode == isa.Read:
		return "RAW"
	case r.First.Mode == isa.Read:
		return "WAR"
	}
	return "WAW"
}

// partiesOf has first the party that the finding goes to.
func partiesOf(r *hazard.Race, event int64) (parties []diag.Party) {
	for _, p := range []*hazard.Party{&r.Second, &r.First} {
		parties = append(parties, diag.Party{Core: p.Core.String(), Pipe: p.Pipe.String(), Instruction: p.Op.String(), Site: p.Site,
			Event: event, Memory: p.Buffer.Space.String(), Addr: r.Shared.Addr, Bytes: r.Shared.Bytes})
	}
	return parties
}

// reportRace reports a race of the instruction in progress, which has all those. equal is for two stores of the same values.
func (c *races) reportRace(r *hazard.Race, all []hazard.Race, equal bool) {
	first, second := &r.First, &r.Second
	f := diag.Finding{Kind: diag.RacePipes, Site: second.Site, Pipe: second.Pipe.String(), Instruction: second.Op.String()}
	if first.Pipe == second.Pipe {
		f.Kind = diag.RaceInPipe
	}
	c.launch.grade(&f, r, equal)
	c.Report(f, func(f *diag.Finding) {
		bytes, before := span(second.Buffer, r.Shared), span(first.Buffer, r.Shared)
		f.Message = fmt.Sprintf("%s on %s: %s on %s %s what an earlier %s on %s %s, and nothing orders them", hazardName(r),
			bytes, second.Op, second.Pipe, verb(second.Mode), first.Op, first.Pipe, verb(first.Mode))
		if before != bytes {
			before += ", the same bytes,"
		}
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s %s %s here", first.Op, verb(first.Mode), before), Site: first.Site}}
		f.Parties = partiesOf(r, c.events())
		c.adviseWithinCore(f, r, all)
		describeStores(f, r, fmt.Sprintf("%s on %s and an earlier %s on %s", second.Op, second.Pipe, first.Op, first.Pipe), bytes)
	})
}

func (c *races) adviseWithinCore(f *diag.Finding, r *hazard.Race, all []hazard.Race) {
	first, pipe := &r.First, r.Second.Pipe
	if first.Pipe == pipe {
		f.Remedy = fmt.Sprintf("call PipeBarrier(PIPE_%s) between the two", pipe)
		if i := slices.IndexFunc(all, func(o hazard.Race) bool { return c.order.Awaited(o.First.Pipe, first) }); i >= 0 {
			f.Remedy = fmt.Sprintf("the %s flag that this line also lacks would order these too", isa.Flag{Src: all[i].First.Pipe, Dst: pipe})
		}
		return
	}
	if c.flags.blame(f, r) {
		return
	}
	f.Related = append(f.Related, c.flags.nearMisses(first, pipe)...)
	missing := isa.Flag{Src: first.Pipe, Dst: pipe}
	f.Remedy = c.flags.remedy(missing)
	if b := r.Second.Buffer; b.Owed == missing {
		f.Remedy = fmt.Sprintf("pass %q through EnQue and DeQue between the two, or %s", b.Name, f.Remedy)
	}
}
