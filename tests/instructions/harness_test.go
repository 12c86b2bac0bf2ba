package instructions

import (
	"bytes"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestEveryInstruction(t *testing.T) {
	cases := table{}
	for _, unit := range []table{vectorCases, transferCases, controlCases} {
		maps.Copy(cases, unit)
	}
	for _, op := range isa.Ops() {
		t.Run(op.String(), func(t *testing.T) {
			c, ok := cases[op]
			require.True(t, ok, "%s has no case: add one to the table of its unit", op)
			r := launch(t, c)
			for _, f := range r.Diagnostics {
				t.Error("\n" + f.Render())
			}
			own := slices.DeleteFunc(slices.Clone(r.events), func(e pipeline.Event) bool { return e.Instr.Op != op })
			require.NotEmpty(t, own, "no call in the case executed %s", op)

			checkValues(t, op, c, r)
			checkWrites(t, c, r)
			for _, e := range own {
				checkCost(t, &e)
			}
			if op.Form() == isa.FormScalar || op.Form() == isa.FormSync {
				checkDropping(t, op, c, r)
				return
			}
			for _, e := range own {
				checkOperands(t, e.Instr)
			}
		})
	}
}

// A run is what came of a case.
type run struct {
	*sim.Result
	after  map[string]*tensor.Tensor
	events []pipeline.Event
}

func (r *run) Begin(*chip.Chip, []isa.Core) {}

// Event leaves out the copies to and from UB that inUB adds, whose footprints would cover any stray write.
func (r *run) Event(e *pipeline.Event) {
	if at := e.Instr.Site; at == nil || filepath.Base(at.File) != "case_test.go" {
		r.events = append(r.events, *e)
	}
}

func launch(t *testing.T, c testCase) *run {
	r := &run{after: map[string]*tensor.Tensor{}}
	var args []sim.Arg
	for _, name := range []string{"z", "x", "y"} {
		r.after[name] = c.before[name].Clone()
		args = append(args, sim.InOut(name, r.after[name]))
	}
	var err error
	r.Result, err = simtest.Device(t, c.chip).Launch(t.Context(), c.kernel, args, sim.Options{Listeners: []sim.Listener{r}})
	require.NotNil(t, r.Result, err)
	return r
}

func checkValues(t *testing.T, op isa.Op, c testCase, r *run) {
	before := c.before["z"]
	want := before.Floats()
	copy(want, tensor.Must(tensor.FromFloats(before.DType(), c.want)).Floats())
	if c.without == nil {
		assert.False(t, slices.Equal(want, before.Floats()), "the case would pass if %s did nothing", op)
	}
	const ulp = 0x1p-23 // what Exp, Ln, Sqrt and Div may be off by
	for i, got := range r.after["z"].Floats() {
		if !assert.InDelta(t, want[i], got, ulp*math.Abs(want[i]), "%s: z[%d] has the wrong value", op, i) {
			return
		}
	}
}

// checkWrites holds the bytes that changed against the footprints, on which the search for races depends.
func checkWrites(t *testing.T, c testCase, r *run) {
	for name, after := range r.after {
		explained, got := bytes.Clone(c.before[name].Bytes()), after.Bytes()
		for _, e := range r.events {
			for _, a := range e.Instr.Footprint(nil) {
				if a.Mode == isa.Read || a.Buffer.Name != name {
					continue
				}
				for burst := range a.Count {
					at := a.Addr - a.Buffer.Addr + burst*a.Stride
					copy(explained[at:], got[at:at+a.Bytes])
				}
			}
		}
		for i := range got {
			if got[i] != explained[i] {
				t.Errorf("byte %d of %s changed, but no footprint writes it", i, name)
				break
			}
		}
	}
}

// checkOperands also reaches the reads, and the writes to memories that a case cannot see.
func checkOperands(t *testing.T, in *isa.Instr) {
	footprint := in.Footprint(nil)
	for name, o := range map[string]*isa.Operand{"Dst": &in.Dst, "Src0": &in.Src0, "Src1": &in.Src1, "Src2": &in.Src2} {
		covers := func(a isa.Access) bool { return a.Buffer == o.Buffer && (a.Mode != isa.Read) == (o == &in.Dst) }
		assert.True(t, o.Buffer == nil || slices.ContainsFunc(footprint, covers), "the footprint of %s lacks %s", in.Op, name)
	}
}

func checkCost(t *testing.T, e *pipeline.Event) {
	took := e.End - e.Start
	if _, isVector := e.Instr.Repeats(); isVector {
		took = e.Cost[pipeline.Arithmetic] // the start-up would hide a row without a rate
	} else if e.Instr.Op.Form() == isa.FormValue {
		took = e.Done - e.IssueStart // a trip to GM is an event of its own
	} else if e.Instr.Pipe == isa.S || e.Instr.Op.Form() == isa.FormSync {
		took = e.Issued - e.IssueStart
	}
	assert.Positive(t, took, "%s took no time", e.Instr.Op)
}

// checkDropping is for an instruction that computes nothing, and so shows only when it is left out.
func checkDropping(t *testing.T, op isa.Op, c testCase, r *run) {
	require.NotNil(t, c.without, "%s computes nothing, so its case must come from prevents or takesTime", op)
	dropped := launch(t, *c.without)
	var found []diag.Kind
	for _, f := range dropped.Diagnostics {
		found = append(found, f.Kind)
	}
	if c.prevents != "" {
		assert.Contains(t, found, c.prevents, "dropping %s must give that finding", op)
		return
	}
	assert.Empty(t, found)
	assert.Greater(t, r.Cycles, dropped.Cycles, "%s took no time", op)
}
