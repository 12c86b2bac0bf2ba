package summary

import (
	"fmt"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
)

var MemoryOrder = []string{"ub", "l1", "l0a", "l0b", "l0c", "bt"}

func (s summary) gauge(share float64, paint func(string) string) string {
	full, empty := terminal.Bar(share)
	return fmt.Sprintf("%s%s %4s", paint(full), s.Dim(empty), format.Percent(share))
}

func plain(text string) string { return text }

func (s summary) pipes() {
	fmt.Fprintln(s.out)
	s.field("pipes", s.Dim("busy, of the "+format.Microseconds(s.CoreUs)+" for which a core runs on average"))
	columns := terminal.Width(format.Microseconds(s.DurationUs))
	for p := range isa.All {
		key := sim.PipeKey(p)
		use, paint, mark := s.Pipes[key], plain, ""
		if key == s.Bound {
			paint, mark = s.Accent, s.Accent("  < bound")
		}
		if use.BusyUs > 0 {
			s.field(key, fmt.Sprintf("%s  %*s%s", s.gauge(use.Ratio, paint), columns, format.Microseconds(use.BusyUs), mark))
		}
	}
}

func (s summary) memories() {
	fmt.Fprintln(s.out)
	for _, key := range MemoryOrder {
		if use, ok := s.Memory[key]; ok && (use.PeakBytes > 0 || len(s.Memory) == 1) {
			s.memory(strings.ToUpper(key), use)
		}
	}
}

func (s summary) memory(name string, use memory.Usage) {
	paint := plain
	text := fmt.Sprintf("%s of %s B", format.Grouped(use.PeakBytes), format.Grouped(use.CapacityBytes))
	excess := use.PeakBytes - use.CapacityBytes
	if excess > 0 {
		paint, text = s.Bad, text+s.Bad(": "+format.Grouped(excess)+" B over")
	}
	s.field(name, s.gauge(float64(use.PeakBytes)/float64(max(use.CapacityBytes, 1)), paint)+"  "+text)
	if name != "UB" || excess > 0 { // the finding lists an overflow's buffers
		return
	}
	var buffers []string
	for _, b := range use.Buffers {
		size := format.ByteSize(int64(b.Bytes))
		if b.Count > 1 {
			size = fmt.Sprintf("%d x %s", b.Count, size)
		}
		if b.Pool != "" {
			size += " of " + b.Pool
		}
		buffers = append(buffers, b.Name+" "+size)
	}
	for _, line := range terminal.Wrap(buffers, ", ", textColumns) {
		s.field("", s.Dim(line))
	}
}
