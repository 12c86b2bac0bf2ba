package host

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/site"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A program stands in for C++ host code. Its kernels are Go's, and each of its calls has a line of its own.
type program struct {
	*Runtime
	t       testing.TB
	options sim.Options
	line    int
	lines   *site.Table
}

func newDevice(t testing.TB) *sim.Device {
	device, err := sim.NewDevice(chip.Default())
	require.NoError(t, err)
	return device
}

func newProgram(t testing.TB) *program {
	const module = "github.com/aicoresim/aicoresim"
	p := &program{t: t, lines: &site.Table{Packages: site.Packages{API: []string{module + "/ascendc"},
		Machinery: []string{module + "/internal/devkit/...", module + "/internal/machine/..."}}}}
	p.Runtime = New(newDevice(t), Options{Launch: func(string) sim.Options { return p.options }, Here: p.here,
		NameAt: func(*diag.Site) string { return "buffer" }})
	return p
}

func (p *program) here() *diag.Site {
	p.line++
	return &diag.Site{Frame: diag.Frame{File: "main.cpp", Line: p.line}}
}

const onHost = 0x7000000

func (p *program) floats(count int) int64 {
	got := p.Calls().Malloc(uint64(4 * count))
	require.Equal(p.t, success, got.Status)
	return got.Address
}

func (p *program) begin(dst, src int64, count int) {
	size := uint64(4 * count)
	status := p.Calls().BeginCopy("aclrtMemcpy", CopySide{dst, size}, CopySide{src, size}, CopyOrder{WidthBytes: size, Height: 1}, -1)
	require.Equal(p.t, success, status)
}

func (p *program) upload(values []float32) int64 {
	address := p.floats(len(values))
	p.begin(address, onHost, len(values))
	data, err := binary.Append(nil, binary.LittleEndian, values)
	require.NoError(p.t, err)
	p.Calls().PutBytes(data)
	return address
}

func (p *program) download(address int64, count int) []float32 {
	p.Calls().SynchronizeDevice()
	p.begin(onHost, address, count)
	values := make([]float32, count)
	require.NoError(p.t, binary.Read(bytes.NewReader(p.Calls().GetBytes(int64(4*count))), binary.LittleEndian, values))
	return values
}

// launchOn runs a kernel that has the parameters x and y.
func (p *program) launchOn(stream int64, blocks int, kernel func(*Core), x, y int64) {
	main := func(c *machine.Core) {
		for _, address := range []int64{x, y} {
			t, _, _ := p.Resolve(address)
			t.Type = tensor.Float32
		}
		devkit.Run(c, devkit.Options{}, func(k *devkit.Core) {
			p.lines.Enter()
			kernel((*Core)(k))
		})
	}
	require.NoError(p.t, p.Launch(p.t.Context(), Launch{Name: "kernel", Kernel: sim.Kernel{BlockDim: blocks}, Stream: stream,
		Pointers: []Pointer{{"x", x}, {"y", y}}, Main: main, Source: p.lines, Site: p.here()}))
}

func (p *program) launch(blocks int, kernel func(*Core), x, y int64) {
	p.launchOn(0, blocks, kernel, x, y)
}

// kinds gives those of each launch, and last those of the host.
func (p *program) kinds() (all [][]diag.Kind) {
	launches, ofHost, _ := p.Finish()
	kindsOf := func(findings []diag.Finding) (kinds []diag.Kind) {
		for _, f := range findings {
			kinds = append(kinds, f.Kind)
		}
		return kinds
	}
	for _, report := range launches {
		all = append(all, kindsOf(report.Diagnostics))
	}
	return append(all, kindsOf(ofHost))
}

const tile = 256

// scale returns a kernel in which each block writes one tile of y = by * x, from a first tile on.
func scale(by float32, firstTile int) func(*Core) {
	return func(k *Core) {
		start := (firstTile + k.GetBlockIdx()) * tile
		local := NewTBuf[float32](NewTPipe(k), "local", VECCALC, 4*tile).Get()
		DataCopy(local, Global[float32](k, "x").At(start), tile)
		k.SetWaitFlag(MTE2_V)
		Muls(local, local, Float(float64(by)), tile)
		k.SetWaitFlag(V_MTE3)
		DataCopy(Global[float32](k, "y").At(start), local, tile)
	}
}

func filled(value float32, tiles int) []float32 { return slices.Repeat([]float32{value}, tiles*tile) }

func TestAProgramGetsTheCyclesAndFindingsOfItsGoTwin(t *testing.T) {
	for _, blocks := range []int{8, 7} {
		x, y := tensor.Must(tensor.Of(filled(3, 8), 8*tile)), tensor.Must(tensor.New(tensor.Float32, 8*tile))
		twin, _ := newDevice(t).Launch(t.Context(), sim.Kernel{BlockDim: blocks, Main: scale(2, 0)},
			[]sim.Arg{sim.In("x", x), sim.Out("y", y)}, sim.Options{})

		p := newProgram(t)
		in, out := p.upload(filled(3, 8)), p.floats(8*tile)
		p.launch(blocks, scale(2, 0), in, out)
		assert.Equal(t, filled(6, blocks), p.download(out, 8*tile)[:blocks*tile])
		launches, ofHost, durationUs := p.Finish()
		assert.Empty(t, ofHost)
		assert.Equal(t, twin.Cycles, launches[0].Cycles)
		assert.Equal(t, twin.DurationUs, durationUs)
		require.Len(t, launches[0].Diagnostics, 8-blocks)
		for i, f := range launches[0].Diagnostics {
			assert.Equal(t, twin.Diagnostics[i].Error(), f.Error())
			assert.Contains(t, f.Related[0].At, "main.cpp")
		}
	}
}

func TestMarksPassFromLaunchToLaunch(t *testing.T) {
	const none = diag.Kind("")
	tests := map[string]struct {
		run func(p *program, x, a, b int64)
		// want has one for each launch, and last one for the host.
		want []diag.Kind
	}{
		"two launches write a half each": {func(p *program, x, a, _ int64) {
			p.launch(1, scale(1, 0), x, a)
			p.launch(1, scale(1, 1), x, a)
			p.download(a, 2*tile)
		}, []diag.Kind{none, none, none}},
		"a gap that is not copied back": {func(p *program, x, a, _ int64) {
			p.launch(1, scale(1, 0), x, a)
			p.download(a, tile)
		}, []diag.Kind{none, none}},
		"a gap that the next launch reads": {func(p *program, x, a, b int64) {
			p.launch(1, scale(1, 0), x, a)
			p.launch(2, scale(1, 0), a, b)
			p.download(b, 2*tile)
		}, []diag.Kind{none, diag.UninitEscapes, none}},
		"garbage goes to the launch that stored it": {func(p *program, x, a, b int64) {
			p.launch(2, scale(1, 0), a, b)
			p.launch(1, scale(1, 0), x, b)
			p.download(b, 2*tile)
		}, []diag.Kind{diag.UninitEscapes, none, none}},
		"garbage that a later launch replaces": {func(p *program, x, a, b int64) {
			p.launch(2, scale(1, 0), a, b)
			p.launch(2, scale(1, 0), x, b)
			p.download(b, 2*tile)
		}, []diag.Kind{none, none, none}},
		"garbage that a later launch passes on": {func(p *program, x, a, b int64) {
			p.launch(2, scale(1, 0), a, b)
			p.launch(2, scale(1, 0), b, x)
			p.download(x, 2*tile)
		}, []diag.Kind{none, diag.UninitEscapes, none}},
		"a gap that is copied within the device": {func(p *program, x, a, _ int64) {
			p.launch(1, scale(1, 0), x, a)
			p.Calls().SynchronizeDevice()
			p.begin(x, a, 2*tile)
			p.download(x, 2*tile)
		}, []diag.Kind{diag.OutputUnwritten, none}},
		"a memset writes": {func(p *program, _, a, b int64) {
			p.Calls().FillMemory("aclrtMemset", CopySide{a, 8 * tile}, CopyOrder{WidthBytes: 8 * tile, Height: 1}, 0)
			p.launch(2, scale(1, 0), a, b)
			assert.Equal(t, filled(0, 2), p.download(b, 2*tile))
		}, []diag.Kind{none, none}},
		"no launch had it": {func(p *program, _, a, _ int64) { p.download(a, tile) }, []diag.Kind{diag.OutputUnwritten}},
		"an overflow counts where it comes back": {func(p *program, x, a, b int64) {
			p.launch(2, scale(math.MaxFloat32, 0), x, a)
			p.launch(2, scale(1, 0), a, b)
			p.download(b, 2*tile)
		}, []diag.Kind{none, diag.NotFinite, none}},
		"an infinity that the host gave": {func(p *program, _, a, _ int64) {
			p.launch(2, scale(2, 0), p.upload(filled(float32(math.Inf(1)), 2)), a)
			p.download(a, 2*tile)
		}, []diag.Kind{none, none}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t)
			test.run(p, p.upload(filled(3, 2)), p.floats(2*tile), p.floats(2*tile))
			want := make([][]diag.Kind, len(test.want))
			for i, kind := range test.want {
				if kind != none {
					want[i] = []diag.Kind{kind}
				}
			}
			assert.Equal(t, want, p.kinds())
		})
	}
}

func TestSoftSyncAllNeedsOnlyItsOwnBytesCleared(t *testing.T) {
	barrier := func(k *Core) {
		counters := ReinterpretGlobal[int32](Global[float32](k, "x"))
		SoftSyncAll(counters, NewTBuf[int32](NewTPipe(k), "local", VECCALC, 64).Get())
	}
	for clearedBytes, want := range map[uint64][]diag.Kind{64: nil, 32: {diag.UninitEscapes}} {
		p := newProgram(t)
		x := p.floats(tile)
		p.Calls().FillMemory("aclrtMemset", CopySide{x, clearedBytes}, CopyOrder{WidthBytes: clearedBytes, Height: 1}, 0)
		p.launch(2, barrier, x, x)
		assert.Equal(t, want, p.kinds()[0])
	}
}

func TestStreamsRaceOnlyOverTheSameBytes(t *testing.T) {
	tests := map[string]struct {
		between    func(c *Calls, first, second int64)
		secondTile int
		want       []diag.Kind
	}{
		"no order":     {func(*Calls, int64, int64) {}, 0, []diag.Kind{diag.RaceStreams}},
		"other bytes":  {func(*Calls, int64, int64) {}, 1, nil},
		"by the host":  {func(c *Calls, first, _ int64) { c.SynchronizeStream("", first) }, 0, nil},
		"wrong stream": {func(c *Calls, _, second int64) { c.SynchronizeStream("", second) }, 0, []diag.Kind{diag.RaceStreams}},
		"through a third stream": {func(c *Calls, first, second int64) {
			third, event := c.CreateStream(), c.CreateEvent()
			c.RecordEvent(event, first)
			c.StreamWaitEvent(third, event)
			c.RecordEvent(event, third)
			c.StreamWaitEvent(second, event)
		}, 0, nil},
		"a wait before its record": {func(c *Calls, first, second int64) {
			event := c.CreateEvent()
			c.StreamWaitEvent(second, event)
			c.RecordEvent(event, first)
		}, 0, []diag.Kind{diag.RaceStreams}},
	}
	for name, test := range tests {
		p := newProgram(t)
		x, y, first, second := p.upload(filled(3, 2)), p.floats(2*tile), p.Calls().CreateStream(), p.Calls().CreateStream()
		p.launchOn(first, 1, scale(1, 0), x, y)
		test.between(p.Calls(), first, second)
		p.launchOn(second, 1, scale(2, test.secondTile), x, y)
		assert.Equal(t, test.want, p.kinds()[2], name)
	}
}

func TestL2LastsUntilTheHostWrites(t *testing.T) {
	p := newProgram(t)
	x, y := p.upload(filled(3, 8)), p.floats(8*tile)
	clearX := func() {
		p.Calls().SynchronizeDevice()
		p.Calls().FillMemory("aclrtMemset", CopySide{x, 32 * tile}, CopyOrder{WidthBytes: 32 * tile, Height: 1}, 0)
	}
	p.launch(8, scale(2, 0), x, y)
	p.launch(8, scale(2, 0), x, y)
	clearX()
	p.launch(8, scale(2, 0), x, y)
	clearX()
	p.options.WarmL2 = true
	p.launch(8, scale(2, 0), x, y)

	launches, _, _ := p.Finish()
	cold, warm := launches[0], launches[1]
	assert.Less(t, warm.Cycles, cold.Cycles)
	assert.Equal(t, cold.Traffic, launches[2].Traffic)
	assert.Equal(t, warm.Cycles, launches[3].Cycles)
}

func TestResolveNamesTheNearestAllocation(t *testing.T) {
	p := newProgram(t)
	x, gone, y := p.upload(filled(3, 1)), p.floats(tile), p.floats(tile)
	p.Calls().FreeDevice(gone)
	p.launch(1, func(*Core) {
		for address, want := range map[int64]string{x + 1<<20: "x", y - 64: "y", y + 4*tile: "y"} {
			found, offset, fault := p.Resolve(address)
			assert.Nil(t, fault)
			assert.Equal(t, want, found.Name)
			assert.Contains(t, []int64{x, y}, address-int64(offset))
		}
		for address, want := range map[int64]string{gone + 8: "has been freed", 0: "null pointer", onHost: "not device memory"} {
			_, _, fault := p.Resolve(address)
			assert.ErrorContains(t, fault, want)
			assert.True(t, fault.Kind.Fatal())
		}
	}, x, y)
}

func TestAddressesGoRoundAndSpareWhatIsLive(t *testing.T) {
	var h heap
	kept := &allocation{bytes: 1 << 30, data: []byte{}}
	require.True(t, h.place(kept))
	for i := range 5000 {
		a := &allocation{bytes: (1 + i%7) << 28, data: []byte{}}
		require.True(t, h.place(a))
		require.GreaterOrEqual(t, a.address, kept.end()+gapBytes)
		require.Same(t, a, h.find(a.address))
		require.Same(t, a, h.find(a.end()-1))
		require.Equal(t, 1, a.index)
		h.free(a, nil)
	}
	assert.Less(t, len(h.all), 1500)
	assert.Same(t, kept, h.find(kept.address))
}

func TestMallocBeyondGMIsAnErrorAndNoFinding(t *testing.T) {
	p := newProgram(t)
	for _, size := range []uint64{uint64(chip.Default().GMBytes) + 1, math.MaxUint64} {
		assert.Equal(t, Allocated{Status: outOfMemory}, p.Calls().Malloc(size))
		assert.Contains(t, string(p.Calls().TakeErrorMessage()), "are free")
	}
	assert.Equal(t, [][]diag.Kind{nil}, p.kinds())
}

func BenchmarkSmallLaunch(b *testing.B) {
	const blocks = 40
	p := newProgram(b)
	x, y := p.upload(filled(3, blocks)), p.floats(blocks*tile)
	b.ReportAllocs()
	for b.Loop() {
		p.launch(blocks, scale(2, 0), x, y)
	}
}
