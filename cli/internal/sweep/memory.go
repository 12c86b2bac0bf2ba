package sweep

import (
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// largeBytes is the size from which a point is worth a garbage collection of its own.
const largeBytes = 64 << 20

// A memoryGate lets as many points run side by side as the host's memory holds. Each point checks its own
// allocations, but two that check at once would both count on the same room.
type memoryGate struct {
	// check is [tensor.CheckHostMemory].
	check    func(bytes int) error
	changed  *sync.Cond
	promised int
	// fence is the block that [fenceOffSmallObjects] gave, once there has been a large point.
	fence []byte
}

func newMemoryGate(check func(bytes int) error) *memoryGate {
	return &memoryGate{check: check, changed: sync.NewCond(&sync.Mutex{})}
}

// enter waits until a point of that size fits beside those that run. It fails if the point does not even fit alone.
func (g *memoryGate) enter(bytes int) error {
	g.changed.L.Lock()
	defer g.changed.L.Unlock()
	// The size is an estimate, and a wrong one ends the process, so company needs twice the room.
	for g.promised > 0 && g.check(2*(g.promised+bytes)) != nil {
		g.changed.Wait()
	}
	if err := g.check(bytes); err != nil {
		return err
	}
	if bytes >= largeBytes && g.fence == nil {
		g.fence = fenceOffSmallObjects()
	}
	g.promised += bytes
	return nil
}

// fenceOffSmallObjects leaves a gap low in the heap, closed by the block that it returns. The heap fills its lowest gap
// first, so small objects go there. Between the tensors, the few that outlive a point would cut its memory into pieces
// too short for the next point's tensors, and under ulimit -v there may be no more to map.
func fenceOffSmallObjects() []byte {
	const gapBytes, fenceBytes = 80 << 20, 8 << 20
	gap := make([]byte, gapBytes)
	fence := make([]byte, fenceBytes)
	runtime.KeepAlive(gap)
	runtime.GC()
	return fence
}

// leave gives a point's memory back before the next one asks for it.
func (g *memoryGate) leave(bytes int) {
	if bytes >= largeBytes {
		debug.FreeOSMemory()
	}
	g.changed.L.Lock()
	defer g.changed.L.Unlock()
	g.promised -= bytes
	g.changed.Broadcast()
}

// hostBytes estimates what a job with values allocates, from its plan. A program has none, and is stopped at its first
// instruction. It is 0 for a job that does not get that far.
func (s *Sweep) hostBytes(ctx context.Context, macros []string, d *sim.Device, job sim.Job) int {
	op := s.op
	needsReference := op.CanVerify() && (job.Verify || len(job.Expect) > 0 && (job.Rtol == nil || job.Atol == nil))
	job.PlanOnly, job.Options = true, sim.Options{MaxInstructions: 1}
	plan, err := s.run(ctx, macros, d, job)
	if err != nil {
		return 0
	}
	bytes := plan.WorkspaceBytes
	for name, t := range plan.Tensors {
		given := job.Tensors[name]
		isOutput := slices.ContainsFunc(op.Outputs, func(out sim.Output) bool { return out.Name == name })
		if given == nil || !given.HasData() || isOutput {
			bytes += t.SizeBytes()
		}
		if needsReference {
			bytes += t.Elements() * tensor.Float64.Size()
		}
	}
	return bytes
}

// lackedMemory reports whether the host is why a point has no report. It goes by the words, which are all that is left
// of the error in a stored result, or after an operator has panicked with it.
func (p Point) lackedMemory() bool {
	return p.Senseless() && strings.Contains(p.Failure, tensor.ErrHostMemory.Error())
}
