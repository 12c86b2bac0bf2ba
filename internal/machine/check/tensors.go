package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// tensorUse finds the GM tensors that nothing touches, and the bytes of outputs that nothing writes.
type tensorUse struct {
	*env
	touched []bool
}

func newTensorUse(e *env) *tensorUse { return &tensorUse{e, make([]bool, len(e.GM.Tensors))} }

// finish looks at each GM tensor once the launch is over.
func (l *tensorUse) finish() {
	for i, t := range l.GM.Tensors {
		if !l.touched[i] && t.Bytes > 0 && (t.Role != memory.Resident || l.Residents[i].Passed) {
			l.Log.Add(diag.Finding{Kind: diag.Unused, Message: fmt.Sprintf("the kernel never touches %q", t.Name)}, nil)
		}
		if t.Role == memory.Output && l.Log.On(diag.OutputUnwritten) {
			l.checkWritten(t)
		}
	}
}

func (l *tensorUse) checkWritten(t *memory.Tensor) {
	var found gaps
	writer := l.hazards.Unwritten(&t.Buffer, found.add)
	if found.count > 0 {
		l.Log.Add(found.finding(t, writer.Site, l.rewritten(t)), nil)
	}
}

// rewritten words some bytes that were written twice, since those were often meant for a gap.
func (e *env) rewritten(t *memory.Tensor) string {
	if twice, ok := e.hazards.Rewritten(&t.Buffer); ok {
		return fmt.Sprintf("; %s was written twice", span(&t.Buffer, twice))
	}
	return ""
}

// gaps sums up the runs of a tensor that nothing wrote.
type gaps struct {
	first              isa.Region
	count, bytes, step int
	irregular          bool
}

// add takes the gaps in order.
func (g *gaps) add(gap isa.Region) {
	switch g.count {
	case 0:
		g.first = gap
	case 1:
		g.step = gap.Addr - g.first.Addr
	}
	g.irregular = g.irregular || gap != isa.Span(g.first.Addr+g.count*g.step, g.first.Bytes)
	g.count, g.bytes = g.count+1, g.bytes+gap.Bytes
}

func (g *gaps) finding(t *memory.Tensor, writer *diag.Site, rewritten string) diag.Finding {
	from, size := g.first.Addr-t.Addr, t.Type.Size()
	message := fmt.Sprintf("no core wrote %s, which is elements %d to %d",
		span(&t.Buffer, g.first), from/size, (from+g.first.Bytes-1)/size)
	if g.count > 1 && !g.irregular {
		message += fmt.Sprintf("; likewise every %d elements, %d B in %d gaps", g.step/size, g.bytes, g.count)
	} else if g.count > 1 {
		message += fmt.Sprintf("; %d B in %d such gaps", g.bytes, g.count)
	}
	return diag.Finding{Kind: diag.OutputUnwritten, Site: writer, Message: message + rewritten,
		Remedy: "check the last tile, the split between cores, and counts that are no multiple of 32 B"}
}
