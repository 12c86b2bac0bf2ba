package faults_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	a2       = "910B3"
	atlas300 = "310P3"
)

// A setup is how to launch a kernel. It defaults to one vector core of an A2.
type setup struct {
	chip   string
	on     sim.KernelType
	blocks int
	gm     []gmTensor
}

// A role says whether the host fills a tensor, reads it back, both or neither.
type role string

func (r role) arg(name string, t *tensor.Tensor) sim.Arg {
	switch r {
	case "in":
		return sim.In(name, t)
	case "out":
		return sim.Out(name, t)
	case "inout":
		return sim.InOut(name, t)
	}
	return sim.Workspace(t)
}

// A gmTensor has its values before a launch, and those that a correct kernel leaves.
type gmTensor struct {
	name          string
	role          role
	dtype         tensor.DType
	before, after []float64
}

func in[T Element](name string, values []float64) gmTensor {
	return gmTensor{name, "in", tensor.DTypeOf[T](), values, values}
}

func out[T Element](name string, want []float64) gmTensor {
	return gmTensor{name, "out", tensor.DTypeOf[T](), all(len(want), 0), want}
}

func inOut[T Element](name string, before, want []float64) gmTensor {
	return gmTensor{name, "inout", tensor.DTypeOf[T](), before, want}
}

func workspace(bytes int) gmTensor {
	return gmTensor{name: "workspace", role: "scratch", dtype: tensor.Uint8, before: all(bytes, 0)}
}

// xy is the usual pair of float32 tensors: x counts from 1, and y is f of it.
func xy(n int, f func(x float64) float64) []gmTensor {
	return []gmTensor{in[float32]("x", ramp(n)), out[float32]("y", each(n, func(i int) float64 { return f(float64(i + 1)) }))}
}

func justY(want []float64) []gmTensor { return []gmTensor{out[float32]("y", want)} }

func same(x float64) float64  { return x }
func twice(x float64) float64 { return 2 * x }

func all(n int, v float64) []float64 { return slices.Repeat([]float64{v}, n) }
func ramp(n int) []float64           { return each(n, func(i int) float64 { return float64(i + 1) }) }

func each(n int, f func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

// choose gives what a fixed kernel has in place of a faulty one's value.
func choose[T any](fixed bool, right, wrong T) T {
	if fixed {
		return right
	}
	return wrong
}

func buffer[T Element](pipe *TPipe, name string, elements int) LocalTensor[T] {
	return NewTBuf[T](pipe, name, VECCALC, elements*SizeOf[T]()).Get()
}

func f32(k *Core, name string) GlobalTensor[float32] { return Global[float32](k, name) }

// loaded returns a new buffer with all of a GM tensor, ready for pipe V.
func loaded[T Element](k *Core, pipe *TPipe, name string) LocalTensor[T] {
	from := Global[T](k, name)
	t := buffer[T](pipe, name, from.GetSize())
	DataCopy(t, from, from.GetSize())
	k.SetWaitFlag(MTE2_V)
	return t
}

// storeY fills the output "y" with a result of pipe V.
func storeY[T Element](k *Core, from LocalTensor[T]) {
	y := Global[T](k, "y")
	k.SetWaitFlag(V_MTE3)
	DataCopy(y, from, y.GetSize())
}

// A mode is one of the ways in which every kernel is run.
type mode struct{ noAutoSync, timingOnly bool }

func (m mode) String() string {
	return fmt.Sprintf("auto-sync %t, values %t", !m.noAutoSync, !m.timingOnly)
}

var modes = []mode{{false, false}, {true, false}, {false, true}, {true, true}}

// A run is a finished launch.
type run struct {
	*sim.Result
	gm      []gmTensor
	tensors []*tensor.Tensor
}

func (s setup) launch(t testing.TB, m mode, o sim.Options, main func(*Core)) run {
	t.Helper()
	return s.launchOn(t, simtest.Device(t, cmp.Or(s.chip, a2)), m, o, main)
}

func (s setup) launchOn(t testing.TB, d *sim.Device, m mode, o sim.Options, main func(*Core)) run {
	t.Helper()
	r := run{gm: s.gm}
	var args []sim.Arg
	for _, g := range s.gm {
		values := tensor.Must(tensor.FromFloats(g.dtype, g.before))
		r.tensors, args = append(r.tensors, values), append(args, g.role.arg(g.name, values))
	}
	o.TimingOnly = m.timingOnly
	var err error
	r.Result, err = d.Launch(t.Context(), sim.Kernel{Type: s.on, BlockDim: max(1, s.blocks), NoAutoSync: m.noAutoSync, Main: main}, args, o)
	if _, isFinding := errors.AsType[*diag.Finding](err); !isFinding {
		require.NoError(t, err)
	}
	return r
}

// assertCorrect requires silence, and the right values if the mode computes any.
func (r run) assertCorrect(t *testing.T, m mode) {
	t.Helper()
	assert.Empty(t, rendered(r.Diagnostics), m)
	assert.True(t, r.Completed, m)
	for i, g := range r.gm {
		if g.after != nil && !m.timingOnly {
			simtest.Close(t, r.tensors[i], g.after)
		}
	}
}

func rendered(findings []diag.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		b.WriteString("\n" + f.Render())
	}
	return b.String()
}

func kindsOf(findings []diag.Finding) []diag.Kind {
	var kinds []diag.Kind
	for _, f := range findings {
		kinds = append(kinds, f.Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// A pair is a faulty kernel and its fix.
type pair struct {
	name string
	setup
	main func(k *Core, fixed bool)

	kind diag.Kind
	// severity is given where it is not the kind's own.
	severity diag.Severity
	says     []string
	// also are the other kinds that may follow from the same bug.
	also []diag.Kind
	// noLine is for a finding that belongs to no line.
	noLine bool
	// autoSyncCures says that the fault is one only with auto-sync off.
	autoSyncCures bool
}

func (p pair) options() sim.Options {
	o := sim.Options{Checks: diag.Checks{Enable: []diag.Kind{p.kind}}, MaxInstructions: 1 << 20}
	if p.kind == diag.Runaway {
		o.MaxInstructions = 1000
	}
	return o
}

func (p pair) test(t *testing.T) {
	o := p.options()
	for _, m := range modes {
		p.launch(t, m, o, func(k *Core) { p.main(k, true) }).assertCorrect(t, m)

		r := p.launch(t, m, o, func(k *Core) { p.main(k, false) })
		switch {
		case p.autoSyncCures && !m.noAutoSync:
			assert.NotContains(t, kindsOf(r.Diagnostics), p.kind, m)
		case m.timingOnly && (p.kind == diag.PaddingReduced || p.kind == diag.NotFinite):
			assert.Contains(t, r.SkippedChecks, p.kind)
		default:
			p.assertFound(t, m, r.Diagnostics)
			assert.Equal(t, !p.endsLaunch(), r.Completed)
		}
	}
}

// endsLaunch holds only for an error of a fatal kind.
func (p pair) endsLaunch() bool { return p.kind.Fatal() && p.severity != diag.Warning }

func (p pair) assertFound(t *testing.T, m mode, findings []diag.Finding) {
	t.Helper()
	if m == (mode{noAutoSync: true}) {
		t.Log(rendered(findings))
	}
	i := slices.IndexFunc(findings, func(f diag.Finding) bool {
		return f.Kind == p.kind && (p.noLine || f.Site != nil && slices.Contains(marked(t, f.Site.File, p.name), f.Site.Line))
	})
	require.GreaterOrEqual(t, i, 0, "%s: no %s at the marked line: %s", m, p.kind, rendered(findings))
	assert.Subset(t, append([]diag.Kind{p.kind}, p.also...), kindsOf(findings), m)

	f := &findings[i]
	assert.Equal(t, cmp.Or(p.severity, p.kind.Severity()), f.Severity)
	assert.NotEmpty(t, f.Chip)
	require.NotEmpty(t, p.says)
	for _, text := range p.says {
		assert.Contains(t, f.Render(), text, m)
	}
	if p.noLine {
		return
	}
	var named []int
	for _, r := range f.Related {
		if r.Site != nil {
			named = append(named, r.Site.Line)
		}
	}
	for _, b := range f.Buffers {
		named = append(named, b.Site.Line)
	}
	assert.Subset(t, named, marked(t, f.Site.File, p.name+" note"), "%s: a marked line is not named", m)
}

// marked returns the lines of a file whose comment "<- a, b" has the mark.
func marked(t *testing.T, file, mark string) (lines []int) {
	source, err := os.ReadFile(file)
	require.NoError(t, err)
	for i, line := range strings.Split(string(source), "\n") {
		if _, marks, ok := strings.Cut(line, "// <- "); ok && slices.Contains(strings.Split(marks, ", "), mark) {
			lines = append(lines, i+1)
		}
	}
	return lines
}

func pairs() []pair {
	return slices.Concat(reported, ofSpace, ofQueues, ofData, ofRepeats, withinCore, betweenCores, throughGM, ofLongRuns, ofEqualStores, ofPolling, ofOrdering, ofPools, ofCauses)
}

func TestPairs(t *testing.T) {
	for _, p := range pairs() {
		t.Run(p.name, p.test)
	}
}

func TestEveryKindHasAPair(t *testing.T) {
	// These take more than one ordinary launch: TestF14, TestF17, TestF18 and TestPastTheLimit have them.
	covered := []diag.Kind{diag.OffsetWidth, diag.StateLeak, diag.TilingInfeasible, diag.CheckLimit}
	// These take a host program, and the tests of package cxx have them.
	covered = append(covered, diag.HostAccess, diag.UseAfterFree, diag.HostCopy, diag.HostCall, diag.RaceHost, diag.RaceStreams)
	for _, p := range pairs() {
		covered = append(covered, p.kind)
	}
	assert.Subset(t, covered, diag.Kinds())
}

func TestAKindThatIsTurnedOffLeavesTheOthersAlone(t *testing.T) {
	m := mode{noAutoSync: true}
	for _, p := range pairs() {
		if p.kind.Fatal() || !(diag.Checks{}).Enabled(p.kind) {
			continue
		}
		with := func(checks diag.Checks) []diag.Kind {
			return kindsOf(p.launch(t, m, sim.Options{Checks: checks}, func(k *Core) { p.main(k, false) }).Diagnostics)
		}
		one := []diag.Kind{p.kind}
		others := slices.DeleteFunc(with(diag.Checks{}), func(k diag.Kind) bool { return k == p.kind })
		assert.ElementsMatch(t, others, with(diag.Checks{Disable: one}), p.name)
		assert.Equal(t, one, with(diag.Checks{Off: true, Enable: one}), p.name)
		assert.Empty(t, with(diag.Checks{Off: true}), p.name)
	}
}
