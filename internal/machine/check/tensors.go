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
		if !l.touched[i] && t.Bytes > 0 {
			l.Log.Add(diag.Finding{Kind: diag.Unused, Message: fmt.Sprintf("the kernel never touches %q", t.Name)}, nil)
		}
		if t.Role == memory.Output && l.Log.On(diag.OutputUnwritten) {
			l.checkWritten(t)
		}
	}
}

func (l *tensorUse) checkWritten(t *memory.Tensor) {
	var first isa.Region
	var gaps, bytes, step int
	regular := true
	writer := l.hazards.Unwritten(&t.Buffer, func(gap isa.Region) {
		switch gaps {
		case 0:
			first = gap
		case 1:
			step = gap.Addr - first.Addr
		}
		regular = regular && gap == isa.Span(first.Addr+gaps*step, first.Bytes)
		gaps, bytes = gaps+1, bytes+gap.Bytes
	})
	if gaps == 0 {
		return
	}
	from, size := first.Addr-t.Addr, t.Type.Size()
	message := fmt.Sprintf("no core wrote %s, which is elements %d to %d", span(&t.Buffer, first), from/size, (from+first.Bytes-1)/size)
	if gaps > 1 && regular {
		message += fmt.Sprintf("; likewise every %d elements, %d B in %d gaps", step/size, bytes, gaps)
	} else if gaps > 1 {
		message += fmt.Sprintf("; %d B in %d such gaps", bytes, gaps)
	}
	if twice, ok := l.hazards.Rewritten(&t.Buffer); ok {
		message += fmt.Sprintf("; %s was written twice", span(&t.Buffer, twice))
	}
	l.Log.Add(diag.Finding{Kind: diag.OutputUnwritten, Site: writer.Site, Message: message,
		Remedy: "check the last tile, the split between cores, and counts that are no multiple of 32 B"}, nil)
}
