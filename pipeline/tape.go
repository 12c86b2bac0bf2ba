package pipeline

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A TapeListener also wants the launch on a tape.
type TapeListener interface {
	Listener
	Tape() *Tape
}

// tapeBytes bounds a tape. That is several million instructions.
const tapeBytes = 32 << 20

// A Tape keeps what a launch's time depends on, so that [Tape.Gain] can time it again without running the kernel. Of a
// very long launch it keeps the beginning.
type Tape struct {
	chip  *chip.Chip
	l2    *memory.L2
	cores []isa.Core
	// Kernels are loops, so a track only numbers the entries.
	entries []entry
	numbers map[entry]uint32
	tracks  []track
	// taken has how far each pipe of each core has been recorded.
	taken [][isa.NumPipes]struct{ events, transfers int }
	bytes int
	isCut bool
	// cutEnd is when the part of a cut launch that is on the tape ends, once that has been needed.
	cutEnd Time
	stats  Stats
}

// An entry is a record, with its transfer but for the address, and the parts of its time that a relief may take away.
type entry struct {
	record
	transfer
	startup, banks Time
	// isStartUp marks the prologue of a TPipe, and the fetch of the tiling data.
	isStartUp bool
}

// A track is one block: its entries, and an address for each that is a transfer.
type track struct {
	entries []uint32
	addrs   []int
}

// tapesOf starts those of a launch's listeners.
func tapesOf(l *Launch) (tapes []*Tape) {
	for _, listener := range l.Listeners {
		if listener, ok := listener.(TapeListener); ok {
			t := listener.Tape()
			*t = Tape{chip: l.Chip, l2: l.L2.Clone(), cores: l.Cores, numbers: map[entry]uint32{}, tracks: make([]track, l.Blocks)}
			t.taken, tapes = make([][isa.NumPipes]struct{ events, transfers int }, len(l.Cores)), append(tapes, t)
		}
	}
	return tapes
}

// take records a batch that has not been issued yet.
func (t *Tape) take(c *core) {
	const numberBytes, addrBytes, entryBytes = 4, 8, 256
	if t.isCut = t.bytes > tapeBytes; t.isCut {
		return
	}
	track := &t.tracks[c.block]
	for _, r := range c.batch {
		p, taken := &c.pipes[r.pipe()], &t.taken[c.index][r.pipe()]
		event := c.tracer.pipes[r.pipe()].events.at(taken.events)
		e := entry{record: r, startup: event.Cost[Startup], banks: event.Cost[BankConflict]}
		e.isStartUp = event.Instr.Op == isa.InitPipe || event.Instr.Op == isa.GetTilingData
		if taken.events++; r.kind() == global {
			e.transfer = *p.transfers.at(taken.transfers)
			track.addrs, e.addr, e.arrival = append(track.addrs, e.addr), 0, nil
			taken.transfers, t.bytes = taken.transfers+1, t.bytes+addrBytes
		}
		number, known := t.numbers[e]
		if !known {
			number, t.entries = uint32(len(t.entries)), append(t.entries, e)
			t.numbers[e], t.bytes = number, t.bytes+entryBytes
		}
		track.entries, t.bytes = append(track.entries, number), t.bytes+numberBytes
	}
}

// Streamed lists the tensors that the launch only reads, about once, and through L2 or else past it.
func (t *Tape) Streamed(pastL2 bool) (tensors []*isa.Buffer) {
	for i := range t.entries {
		e := &t.entries[i]
		if e.isStreamed(&t.stats) && e.path&bypass != 0 == pastL2 && !slices.ContainsFunc(tensors, e.isOf) {
			tensors = append(tensors, e.tensor)
		}
	}
	return tensors
}

func (e *entry) isOf(tensor *isa.Buffer) bool { return e.tensor.Index == tensor.Index }

func (e *entry) isStreamed(s *Stats) bool {
	if e.kind() != global || e.pipe() != isa.MTE2 {
		return false
	}
	moved := s.Tensors[e.tensor.Index]
	return moved.WriteBytes == 0 && 2*moved.ReadBytes < 3*int64(e.tensor.Bytes)
}
