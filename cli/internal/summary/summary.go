// Package summary prints the one screen that a person reads of a launch: the verdict (verdict.go), the call, gauges of
// the pipes and memories (gauges.go), and what was found (faults.go). program.go and sequence.go do the same for several.
package summary

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
)

// Write prints the report of a launch on a chip. Of the operator it needs the names of the tensors, for their order, and
// whether there is a reference. detail, if it is a call of a sequence, gets its gauges.
func Write(out io.Writer, colours terminal.Palette, op *sim.Operator, c *chip.Chip, report, detail *sim.Report) {
	summary{Report: report, Palette: colours, op: op, chip: c, out: out}.write(detail)
}

// A summary is a report that is being printed.
type summary struct {
	*sim.Report
	terminal.Palette
	op   *sim.Operator
	chip *chip.Chip
	out  io.Writer
}

const labelColumns, textColumns = 8, 88

func (s summary) write(detail *sim.Report) {
	s.headline(verdict.Of(s.Report, format.OutputNames(s.op)))
	s.call()
	switch {
	case s.Status != sim.StatusSuccess:
		s.refusal()
	case s.Launches != nil:
		s.calls(detail)
	case s.Blocks > 0:
		s.tiling()
		s.figures()
	}
	if s.Completed {
		fmt.Fprintln(s.out)
		s.values()
		s.checks()
	}
	s.remarks()
}

func (s summary) figures() {
	if s.Completed {
		s.time()
		s.pipes()
	}
	s.memories()
}

func (s summary) remarks() {
	for _, note := range s.Notes {
		s.prose("note", note)
	}
	for i := range s.Diagnostics {
		fmt.Fprint(s.out, "\n", s.finding(&s.Diagnostics[i]))
	}
}

// field prints lines beside a label.
func (s summary) field(label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(s.out, "  %s %s\n", s.Dim(fmt.Sprintf("%-*s", labelColumns, label)), line)
		label = ""
	}
}

func (s summary) list(label string, items []string) {
	s.field(label, terminal.Wrap(items, ", ", textColumns)...)
}

func (s summary) prose(label, text string) {
	s.field(label, terminal.Wrap(strings.Fields(text), " ", textColumns)...)
}

func (s summary) call() {
	var inputs, outputs []string
	for _, name := range format.InputNames(s.op) {
		if in, ok := s.Call.Inputs[name]; ok {
			inputs = append(inputs, name+" "+format.DescribeTensor(in))
		}
	}
	for _, name := range format.OutputNames(s.op) {
		if t := s.Tensors[name]; t != nil {
			outputs = append(outputs, fmt.Sprintf("%s %s %s", name, t.DType(), t.Shape()))
		}
	}
	s.list("in", inputs)
	s.list("out", outputs)
	s.list("attrs", format.Assignments(s.Call.Attrs))
	s.changedChip()
}

func (s summary) changedChip() {
	if len(s.Call.Set) > 0 {
		s.list("chip", append([]string{s.Call.Base}, format.Assignments(s.Call.Set)...))
	}
}

func (s summary) refusal() {
	s.field("status", s.Status.String())
	if len(s.Diagnostics) == 0 { // else the finding gives the reason, with its figures
		s.prose("reason", s.Refusal)
	}
}

func (s summary) tiling() {
	items := append([]string{format.Counted(s.Blocks, "block")}, format.Assignments(s.Tune)...)
	if s.WorkspaceBytes > 0 {
		items = append(items, format.Grouped(s.WorkspaceBytes)+" B of workspace")
	}
	if s.Tiling != nil {
		items = slices.Insert(items, 0, fmt.Sprintf("key %d", s.Tiling.Key))
	}
	s.list("tiling", items)
	s.tilingData()
}

func (s summary) tilingData() {
	const mostFields, longestValue = 24, 24
	if s.Tiling == nil {
		return
	}
	var items []string
	for _, field := range s.Tiling.Fields[:min(len(s.Tiling.Fields), mostFields)] {
		value := string(field.Value)
		if len(value) > longestValue {
			value = value[:strings.LastIndex(value[:longestValue], ",")+1] + "...]"
		}
		items = append(items, field.Name+"="+value)
	}
	if more := len(s.Tiling.Fields) - mostFields; more > 0 {
		items = append(items, fmt.Sprintf("and %d more in --json", more))
	}
	for _, line := range terminal.Wrap(items, ", ", textColumns) {
		s.field("", s.Dim(line))
	}
}

func (s summary) time() {
	s.field("time", fmt.Sprintf("%s, %s at %d MHz, %s",
		s.duration(format.Microseconds(s.DurationUs), !s.Calibrated),
		format.Counted(s.Cycles, "cycle"), s.FreqMHz, format.Counted(s.Instructions, "instruction")))
	s.prose("roofline", verdict.Roofline(s.Report))
	t := s.Traffic
	if t.ReadBytes+t.WriteBytes == 0 {
		return
	}
	s.field("GM", fmt.Sprintf("%s read, %s written, %s; %s of reads hit L2, which began %s",
		format.ByteSize(t.ReadBytes), format.ByteSize(t.WriteBytes), format.Bandwidth(t.ReadBytes+t.WriteBytes, s.DurationUs),
		format.Percent(float64(t.L2HitBytes)/float64(max(t.ReadBytes, 1))), s.Call.L2))
}
