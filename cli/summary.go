package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A summary is the one screen that run shows a person: the verdict, the call, the gauges, and what was found.
type summary struct {
	*sim.Report
	palette
	op   *sim.Operator
	chip *chip.Chip
	w    io.Writer
}

const labelColumns, textColumns = 8, 88

var pipeWork = map[string]string{
	"scalar": "issuing instructions", "vec": "vector arithmetic", "mac": "the cube", "mte1": "copies from L1",
	"mte2": "copies from GM", "mte3": "copies to GM", "fixpipe": "results leaving L0C",
}

var memoryOrder = []string{"ub", "l1", "l0a", "l0b", "l0c", "bt"}

func (s summary) write() {
	fmt.Fprintf(s.w, "%s\n\n", s.verdict())
	s.call()
	if s.Status != sim.StatusSuccess {
		s.refusal()
	} else if s.Blocks > 0 {
		s.tiling()
		if s.Completed {
			s.time()
			s.pipes()
		}
		s.memories()
	}
	if s.Completed {
		fmt.Fprintln(s.w)
		s.values()
		s.checks()
	}
	for _, note := range s.Notes {
		s.prose("note", note)
	}
	for i := range s.Diagnostics {
		fmt.Fprint(s.w, "\n", s.finding(&s.Diagnostics[i]))
	}
}

// field prints lines beside a label.
func (s summary) field(label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(s.w, "  %s %s\n", s.dim(fmt.Sprintf("%-*s", labelColumns, label)), line)
		label = ""
	}
}

func (s summary) list(label string, items []string) {
	s.field(label, wrap(items, ", ", textColumns)...)
}

func (s summary) prose(label, text string) {
	s.field(label, wrap(strings.Fields(text), " ", textColumns)...)
}

func (s summary) verdict() string {
	subject := s.bold(s.Op + " on " + s.Chip)
	word := s.good("PASS")
	switch {
	case s.Status != sim.StatusSuccess:
		return fmt.Sprintf("%s  %s", s.bad("REFUSED"), subject)
	case s.Err() != nil:
		return fmt.Sprintf("%s  %s: %s; %s", s.bad("FAIL"), subject, strings.Join(s.faults(), ", "), s.compared())
	case s.Blocks == 0:
		return fmt.Sprintf("%s  %s: nothing to launch; %s", word, subject, s.compared())
	case len(s.Diagnostics) > 0:
		word = s.caution("PASS")
	}
	return fmt.Sprintf("%s  %s: %s, %s; %s", word, subject, s.duration(), s.limit(), s.compared())
}

// compared says what the outputs were held against, since a pass without that says nothing of their values.
func (s summary) compared() string {
	if len(s.Comparisons) == 0 {
		return "values not compared"
	}
	verb, others := "verified against", outputNames(s.op)
	var standards []string
	for _, c := range s.Comparisons {
		if !c.Result.OK() {
			verb = "compared with"
		}
		standards = append(standards, standardOf(c))
		others = slices.DeleteFunc(others, func(name string) bool { return name == c.Output })
	}
	text := fmt.Sprintf("values %s %s", verb, strings.Join(slices.Compact(standards), " and "))
	if len(others) > 0 {
		text += ", but " + strings.Join(others, ", ") + " not compared"
	}
	return text
}

func standardOf(c sim.Comparison) string {
	if c.Against == "reference" {
		return "the reference"
	}
	return "the expected values"
}

// limit names the busiest pipe only if it is busy for most of the time.
func (s summary) limit() string {
	busyUs := s.Pipes[s.Bound].BusyUs
	if s.Bound == sim.PipeKey(isa.S) { // the profiler counts a TPipe's prologue as scalar work
		busyUs -= s.chip.Timing.PipePrologueNs / 1e3
	}
	if busyUs < s.DurationUs/2 {
		return "mostly launch and waiting (see --explain)"
	}
	return fmt.Sprintf("bound by %s (%s)", s.Bound, pipeWork[s.Bound])
}

func (s summary) faults() (names []string) {
	for _, f := range s.Diagnostics {
		if (f.Severity == diag.Error || s.Call.WarningsFail) && !slices.Contains(names, string(f.Kind)) {
			names = append(names, string(f.Kind))
		}
	}
	if slices.ContainsFunc(s.Comparisons, func(c sim.Comparison) bool { return !c.Result.OK() }) {
		names = append(names, "wrong values")
	}
	return names
}

func (s summary) duration() string {
	if s.Calibrated {
		return s.bold(microseconds(s.DurationUs))
	}
	return s.bold(microseconds(s.DurationUs)) + " " + s.caution("uncalibrated")
}

func (s summary) call() {
	var inputs, outputs []string
	for _, name := range inputNames(s.op) {
		if in, ok := s.Call.Inputs[name]; ok {
			inputs = append(inputs, name+" "+describeTensor(in))
		}
	}
	for _, name := range outputNames(s.op) {
		if t := s.Tensors[name]; t != nil {
			outputs = append(outputs, fmt.Sprintf("%s %s %s", name, t.DType(), t.Shape()))
		}
	}
	s.list("in", inputs)
	s.list("out", outputs)
	s.list("attrs", assignments(s.Call.Attrs))
	if len(s.Call.Set) > 0 {
		s.list("chip", append([]string{s.Call.Base}, assignments(s.Call.Set)...))
	}
}

func (s summary) refusal() {
	s.field("status", s.Status.String())
	if len(s.Diagnostics) == 0 { // else the finding gives the reason, with its figures
		s.prose("reason", s.Refusal)
	}
}

func (s summary) tiling() {
	items := append([]string{counted(s.Blocks, "block")}, assignments(s.Tune)...)
	if s.WorkspaceBytes > 0 {
		items = append(items, grouped(s.WorkspaceBytes)+" B of workspace")
	}
	s.list("tiling", items)
}

func (s summary) time() {
	s.field("time", fmt.Sprintf("%s, %s at %d MHz, %s",
		s.duration(), counted(s.Cycles, "cycle"), s.FreqMHz, counted(s.Instructions, "instruction")))
	t := s.Traffic
	if t.ReadBytes+t.WriteBytes == 0 {
		return
	}
	s.field("GM", fmt.Sprintf("%s read, %s written, %s GB/s; %s of reads hit L2, which began %s",
		byteSize(t.ReadBytes), byteSize(t.WriteBytes), grouped(int(float64(t.ReadBytes+t.WriteBytes)/s.DurationUs/1e3+0.5)),
		percent(float64(t.L2HitBytes)/float64(max(t.ReadBytes, 1))), s.Call.L2))
}

func (s summary) gauge(share float64, paint func(string) string) string {
	full, empty := bar(share)
	return fmt.Sprintf("%s%s %4s", paint(full), s.dim(empty), percent(share))
}

func plain(text string) string { return text }

func (s summary) pipes() {
	fmt.Fprintln(s.w)
	s.field("pipes", s.dim("busy, of the "+microseconds(s.CoreUs)+" for which a core runs on average"))
	columns := width(microseconds(s.DurationUs))
	for p := range isa.All {
		key := sim.PipeKey(p)
		use, paint, mark := s.Pipes[key], plain, ""
		if key == s.Bound {
			paint, mark = s.accent, s.accent("  < bound")
		}
		if use.BusyUs > 0 {
			s.field(key, fmt.Sprintf("%s  %*s%s", s.gauge(use.Ratio, paint), columns, microseconds(use.BusyUs), mark))
		}
	}
}

func (s summary) memories() {
	fmt.Fprintln(s.w)
	for _, key := range memoryOrder {
		if use, ok := s.Memory[key]; ok && (use.PeakBytes > 0 || len(s.Memory) == 1) {
			s.memory(strings.ToUpper(key), use)
		}
	}
}

func (s summary) memory(name string, use memory.Usage) {
	paint, text := plain, fmt.Sprintf("%s of %s B", grouped(use.PeakBytes), grouped(use.CapacityBytes))
	excess := use.PeakBytes - use.CapacityBytes
	if excess > 0 {
		paint, text = s.bad, text+s.bad(": "+grouped(excess)+" B over")
	}
	s.field(name, s.gauge(float64(use.PeakBytes)/float64(max(use.CapacityBytes, 1)), paint)+"  "+text)
	if name != "UB" || excess > 0 { // the finding lists an overflow's buffers
		return
	}
	var buffers []string
	for _, b := range use.Buffers {
		size := byteSize(int64(b.Bytes))
		if b.Count > 1 {
			size = fmt.Sprintf("%d x %s", b.Count, size)
		}
		buffers = append(buffers, b.Name+" "+size)
	}
	for _, line := range wrap(buffers, ", ", textColumns) {
		s.field("", s.dim(line))
	}
}

func (s summary) values() {
	var lines []string
	for _, c := range s.Comparisons {
		against := standardOf(c)
		if c.Result.OK() {
			tolerance := c.Result.Tolerance
			lines = append(lines, fmt.Sprintf("%s %s %s in %s (rtol %.3g, atol %.3g)",
				c.Output, s.good("matches"), against, counted(c.Result.Elements, "element"), tolerance.Rtol, tolerance.Atol))
		} else {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", c.Output, s.bad("differs from"), against, c.Result))
			if nearZero(c.Result) {
				lines = append(lines, s.dim("if terms cancel there, allow for it with --atol or the reference's Expected.Tolerance"))
			}
		}
	}
	switch {
	case len(lines) > 0:
	case s.Call.TimingOnly:
		lines = []string{"not computed"}
	case s.op.Reference != nil:
		lines = []string{"computed, not compared (add --verify)"}
	default:
		lines = []string{"computed, not compared"}
	}
	s.field("values", lines...)
}

// nearZero reports whether the worst mismatch is a small error in a small value, as cancellation leaves.
func nearZero(c tensor.Comparison) bool {
	return math.Abs(c.Got-c.Want) < 1e-3 && math.Abs(c.Want) < 0.1
}

func (s summary) checks() {
	faults := 0
	for _, f := range s.Diagnostics {
		if f.Severity == diag.Error {
			faults++
		}
	}
	var parts []string
	if faults > 0 {
		parts = append(parts, counted(faults, "error"))
	}
	if warnings := len(s.Diagnostics) - faults; warnings > 0 {
		parts = append(parts, counted(warnings, "warning"))
	}
	text := cmp.Or(strings.Join(parts, " and "), "no findings")
	if s.Call.ChecksOff {
		text += "; off: all but " + strings.Join(append([]string{"the fatal kinds"}, texts(s.Call.Enable)...), ", ")
	} else if len(s.Call.Disable) > 0 {
		text += "; off: " + strings.Join(texts(s.Call.Disable), ", ")
	}
	if len(s.SkippedChecks) > 0 {
		text += "; skipped: " + strings.Join(texts(s.SkippedChecks), ", ")
	}
	s.prose("checks", text)
}

// finding colours the "error[kind]" with which a finding begins.
func (s summary) finding(f *diag.Finding) string {
	head, rest, _ := strings.Cut(f.RenderFrom(readSource), ":")
	if f.Severity == diag.Error {
		return s.bad(head) + ":" + rest
	}
	return s.caution(head) + ":" + rest
}
