package pipeline

import (
	"context"
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// Gain times a completed launch again with a relief, and returns how much sooner it ends. That is 0 if the relief cannot
// be had. If the tape has only the beginning, the rest is taken to gain in proportion.
func (t *Tape) Gain(r Relief) Time {
	end, ok := t.replay(r)
	switch {
	case !ok:
		return 0
	case !t.isCut:
		return t.stats.End - end
	}
	if t.cutEnd == 0 {
		t.cutEnd, _ = t.replay(0)
	}
	if r == NoLaunch {
		return t.cutEnd - end
	}
	return Time(float64(t.cutEnd-end) / float64(t.cutEnd) * float64(t.stats.End))
}

func (t *Tape) replay(r Relief) (end Time, ok bool) {
	cores, tracks := t.cores, t.tracks
	if r&(EvenWork|AllCores) != 0 {
		if cores, tracks = t.deal(r&AllCores != 0); cores == nil {
			return 0, false
		}
	}
	entries := make([]entry, len(t.entries))
	for i, e := range t.entries {
		entries[i] = r.ease(e, &t.stats)
	}
	stats, err := Run(context.Background(), Launch{
		Chip: r.easeChip(t.chip), L2: t.l2.Clone(), Cores: cores, Blocks: len(tracks),
		Start: func(_, block int, s *Stream) Program {
			return (&player{Relief: r, track: tracks[block], table: entries, stream: s}).play
		},
	})
	// Where a tape is cut, some cores wait for what is no longer on it.
	return stats.End, err == nil && (t.isCut || !slices.ContainsFunc(stats.Cores, func(c CoreStats) bool { return c.Hung }))
}

// A player is the program of one track.
type player struct {
	Relief
	track
	table  []entry
	stream *Stream
	// flags is by slot.
	flags []flagCount
}

type flagCount struct {
	pending int
	// hasLagged says that the first wait has been left out.
	hasLagged bool
}

func (p *player) play() (more bool, err error) {
	const batchRecords = 256
	n := min(batchRecords, len(p.entries))
	for _, number := range p.entries[:n] {
		e := &p.table[number]
		switch e.kind() {
		case global:
			t := p.stream.pipes[e.pipe()].transfers.push()
			*t = e.transfer
			t.addr, p.addrs = p.addrs[0], p.addrs[1:]
			p.easeAddr(t)
		case set, unitSet:
			p.flag(e.detail()).pending++
		case wait:
			if !p.waits(e.detail()) {
				p.stream.scalar += e.time
				continue
			}
		}
		p.stream.add(e.class, e.time, e.busy)
	}
	p.entries = p.entries[n:]
	return len(p.entries) > 0, nil
}

func (p *player) flag(slot int) *flagCount {
	for slot >= len(p.flags) {
		p.flags = append(p.flags, flagCount{})
	}
	return &p.flags[slot]
}

// waits is false for a wait whose set was dealt to another core. Leaving out a flag's first wait makes each later one
// take the set of the round before.
func (p *player) waits(slot int) bool {
	f := p.flag(slot)
	if !f.hasLagged && p.lags(slot) {
		f.hasLagged = true
		return false
	}
	if f.pending == 0 {
		return false
	}
	f.pending--
	return true
}

// deal cuts the instructions of all blocks into equal tracks, each with the start-up of the first block. There are none
// if cores signal each other, or if a track would be so short that the cuts through its tiles would show.
func (t *Tape) deal(toAll bool) (cores []isa.Core, tracks []track) {
	const leastTransfers = 8
	kind, count := t.cores[0].Kind, len(t.cores)
	if slices.ContainsFunc(t.cores, func(c isa.Core) bool { return c.Kind != kind }) ||
		slices.ContainsFunc(t.entries, func(e entry) bool { return e.kind() == crossWait }) {
		return nil, nil
	}
	var all track
	isStartUp := func(number uint32) bool { return t.entries[number].isStartUp }
	for _, block := range t.tracks {
		all.entries, all.addrs = append(all.entries, block.entries...), append(all.addrs, block.addrs...)
	}
	all.entries = slices.DeleteFunc(all.entries, isStartUp)
	startUp := slices.DeleteFunc(slices.Clone(t.tracks[0].entries), func(number uint32) bool { return !isStartUp(number) })
	if toAll && kind == isa.AIV {
		count = t.chip.VectorCores()
	} else if toAll {
		count = t.chip.AICores
	}
	if count = min(count, len(all.addrs)/leastTransfers); count < len(t.cores) {
		return nil, nil
	}
	for i := range count {
		own := all.entries[i*len(all.entries)/count : (i+1)*len(all.entries)/count]
		cores, tracks = append(cores, isa.Core{Kind: kind, Index: i, Group: i}), append(tracks, track{slices.Concat(startUp, own), all.addrs})
		for _, number := range own {
			if t.entries[number].kind() == global {
				all.addrs = all.addrs[1:]
			}
		}
	}
	return cores, tracks
}
