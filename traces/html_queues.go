package traces

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A pageQueue is the occupancy of one queue on one core; viewer/types.js describes the fields.
type pageQueue struct {
	Core   int    `json:"core"`
	Name   string `json:"name"`
	Memory string `json:"memory"`
	Gaps   []int  `json:"gaps"`
	Levels []int  `json:"levels"`
}

// A bufferUse is the time for which a queue's buffer holds one tile. It runs from the start of the first instruction
// after AllocTensor that touches the buffer to the result of the last. The queue calls' own times would not do: the
// scalar unit makes them long before the pipes get there.
type bufferUse struct{ from, to pipeline.Time }

// queuesOf follows the queues of a core through its slices, which are in program order.
func queuesOf(core int, program []slice) []pageQueue {
	var queues []pageQueue
	var uses [][]*bufferUse
	indices, current := map[[2]string]int{}, map[*isa.Buffer]*bufferUse{}
	for i := range program {
		switch s, in := &program[i], program[i].shape; {
		case in.Op == isa.QueueCall && in.Call == "AllocTensor":
			b := in.Dst.Buffer
			queue := pageQueue{Core: core, Name: strings.TrimSuffix(b.Name, fmt.Sprint("#", b.Index)), Memory: b.Space.String()}
			q := indexIn(indices, [2]string{queue.Memory, queue.Name}, func() { queues, uses = append(queues, queue), append(uses, nil) })
			current[b] = &bufferUse{from: forever}
			uses[q] = append(uses[q], current[b])
		case in.Op != isa.QueueCall:
			for _, b := range [...]*isa.Buffer{in.Dst.Buffer, in.Src0.Buffer, in.Src1.Buffer, in.Src2.Buffer} {
				if use := current[b]; use != nil {
					use.from, use.to = min(use.from, s.start), max(use.to, s.done)
				}
			}
		}
	}
	for q := range queues {
		queues[q].Gaps, queues[q].Levels = occupancyOf(uses[q])
	}
	return queues
}

// occupancyOf counts the uses that overlap, from each change to the next.
func occupancyOf(uses []*bufferUse) (gaps, levels []int) {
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
		times[i], levels[i] = c.at, level
	}
	return tickGaps(times), levels
}
