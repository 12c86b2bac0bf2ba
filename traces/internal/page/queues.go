package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A queueJSON is the occupancy of one queue on one core, in one launch; viewer/types.js describes the fields.
type queueJSON struct {
	Core   int    `json:"core"`
	Launch int    `json:"launch"`
	Name   string `json:"name"`
	Memory string `json:"memory"`
	Gaps   []int  `json:"gaps"`
	Levels []int  `json:"levels"`
}

// A bufferUse is the time for which a buffer holds one tile: from the start of the instruction that fills it to the
// result of the last that reads it. The queue calls' own times would not do, as the scalar unit makes them long before
// the pipes get there.
type bufferUse struct {
	from, to pipeline.Time
	// readers has a bit for each pipe that has read the tile.
	readers uint8
}

// A queueWatch follows one core's queues through its program. Buffers that take turns without a TQue, as Matmul's do,
// count as a queue too.
type queueWatch struct {
	queues  []queueJSON
	uses    [][]*bufferUse // for each queue
	indices map[queueKey]int
	current map[*isa.Buffer]*bufferUse
}

type queueKey struct{ name, memory string }

func queuesOf(program []record.Slice, launchBegins pipeline.Time) []queueJSON {
	w := queueWatch{indices: map[queueKey]int{}, current: map[*isa.Buffer]*bufferUse{}}
	for i := range program {
		w.follow(&program[i])
	}
	for i := range w.queues {
		q := &w.queues[i]
		q.Gaps, q.Levels = occupancyOf(w.uses[i], launchBegins)
	}
	return w.queues
}

func (w *queueWatch) follow(s *record.Slice) {
	in := s.Shape
	if in.Op == isa.QueueCall {
		if in.Call == isa.AllocTensor.String() {
			w.startUse(in.Dst.Buffer)
		}
		return
	}
	// A buffer gets a new tile when it is written after another pipe has read it.
	pipe := uint8(1) << in.Pipe
	if b := in.Dst.Buffer; b != nil && b.Space != isa.GM {
		if use := w.current[b]; use == nil && queueNameOf(b) != b.Name || use != nil && use.readers&^pipe != 0 {
			w.startUse(b)
		}
	}
	for i, b := range [...]*isa.Buffer{in.Dst.Buffer, in.Src0.Buffer, in.Src1.Buffer, in.Src2.Buffer} {
		if use := w.current[b]; use != nil {
			use.from, use.to = min(use.from, s.Start), max(use.to, s.Done)
			if i > 0 {
				use.readers |= pipe
			}
		}
	}
}

func (w *queueWatch) startUse(b *isa.Buffer) {
	key := queueKey{queueNameOf(b), b.Space.String()}
	q := indexIn(w.indices, key, func() {
		w.queues = append(w.queues, queueJSON{Name: key.name, Memory: key.memory})
		w.uses = append(w.uses, nil)
	})
	w.current[b] = &bufferUse{from: record.Forever}
	w.uses[q] = append(w.uses[q], w.current[b])
}

// queueNameOf gives "x" for the buffer "x#1".
func queueNameOf(b *isa.Buffer) string { return strings.TrimSuffix(b.Name, "#"+strconv.Itoa(b.Index)) }

// occupancyOf counts the uses that overlap, from each change to the next.
func occupancyOf(uses []*bufferUse, launchBegins pipeline.Time) (gaps, levels []int) {
	type change struct {
		at pipeline.Time
		by int
	}
	var changes []change
	for _, use := range uses {
		if use.from < use.to {
			changes = append(changes, change{use.from, +1}, change{use.to, -1})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.by, b.by)) })
	times, levels, level := make([]pipeline.Time, len(changes)), make([]int, len(changes)), 0
	for i, c := range changes {
		level += c.by
		times[i], levels[i] = launchBegins+c.at, level
	}
	return tickGaps(times), levels
}
