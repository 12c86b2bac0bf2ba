package pipeline

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
)

// A model turns a chip's timing parameters into the cost of single instructions.
type model struct {
	*chip.Timing
	chip *chip.Chip

	issue, cubeIssue, queueCall, scalarOp, flagDelay, barrier, crossFlag Time
	hitLatency, missLatency, dramQueue, l2Queue, writeLatency            Time
	// prologue is a TPipe's. A core's first GetTilingData takes tilingData; its cache has the lines from then on.
	prologue, tilingData Time
	startup              [4]Time
	latencies            [3]Time
	shapes               map[shape]*shape
	banks                bankMemo
}

func newModel(l *Launch) *model {
	c, t := l.Chip, &l.Chip.Timing
	m := &model{
		Timing: t, chip: c, shapes: map[shape]*shape{},
		issue: cycles(t.IssueCycles), cubeIssue: cycles(t.CubeIssueCycles),
		queueCall: cycles(t.QueueCallCycles), scalarOp: cycles(t.ScalarOpCycles),
		flagDelay: cycles(t.FlagCycles), barrier: cycles(t.BarrierCycles),
		latencies: [...]Time{noLatency: 0, loadLatency: cycles(t.LoadLatencyCycles), mmadLatency: cycles(t.MmadLatencyCycles)},
		startup: [...]Time{
			isa.StartupPlain:       cycles(t.VecStartupCycles),
			isa.StartupSlow:        cycles(t.VecSlowStartupCycles),
			isa.StartupBlockReduce: cycles(t.BlockReduceStartupCycles),
			isa.StartupWholeReduce: cycles(t.WholeReduceStartupCycles),
		},
	}
	m.crossFlag, m.writeLatency = m.nanoseconds(t.CrossCoreFlagNs), m.nanoseconds(t.WriteNs)
	m.hitLatency, m.missLatency = m.nanoseconds(t.ReadHitNs), m.nanoseconds(t.ReadMissNs)
	m.dramQueue, m.l2Queue = m.nanoseconds(t.QueueNs), m.nanoseconds(t.L2QueueNs)
	m.tilingData = m.nanoseconds(t.TilingDataNs) + Time(len(l.Cores)-1)*m.nanoseconds(t.TilingDataPerCoreNs)
	// The prologue is mostly fetches of the kernel's code, which an earlier run leaves in L2.
	if m.prologue = m.nanoseconds(t.PipePrologueNs); !l.L2.Empty() && t.ReadHitNs < t.ReadMissNs {
		m.prologue = m.nanoseconds(t.PipePrologueNs * t.ReadHitNs / t.ReadMissNs)
	}
	return m
}

func (m *model) nanoseconds(ns float64) Time { return cycles(ns * float64(m.chip.FreqMHz) / 1000) }

// at is the time that some bytes take at a rate in bytes per cycle.
func at(bytes int, bpc float64) Time { return cycles(float64(bytes) / bpc) }

// operands says when a kernel's calls get their addresses and sizes. The compiler folds constants into the
// instructions, but a TPipe hands out its buffers as the kernel runs.
type operands uint8

const (
	constantOperands operands = iota
	computedOperands
)

// issueTimes are by [operands].
func (m *model) issueTimes(in *isa.Instr) [2]Time {
	switch in.Op.Form() {
	case isa.FormND2NZ, isa.FormLoad, isa.FormImage, isa.FormFill, isa.FormMmad, isa.FormFixpipe:
		return [2]Time{m.cubeIssue, m.cubeIssue}
	case isa.FormRegister:
		return [2]Time{m.issue, m.issue}
	}
	return [2]Time{m.issue, m.issue + cycles(m.OperandCycles)}
}

// A localCost is the time of an instruction that stays within its core.
type localCost struct {
	fixed, rate, conflict Time
	// writeConflict is how long the writes alone would hold their banks beyond the rate.
	writeConflict Time
	latency       latencyClass
}

type latencyClass uint8

const (
	noLatency latencyClass = iota
	loadLatency
	mmadLatency
)

func (c localCost) split(in *isa.Instr, cost *Cost) {
	cost[BankConflict] = c.conflict
	switch in.Op.Form() {
	case isa.FormCopy, isa.FormLoad, isa.FormImage, isa.FormFill, isa.FormFixpipe:
		cost[CopyRate] = c.rate
	default:
		cost[Arithmetic] = c.rate
	}
}

func (m *model) localCost(in *isa.Instr, work *Work) localCost {
	switch in.Op.Form() {
	case isa.FormRegister:
		return localCost{fixed: Cycle}
	case isa.FormMmad:
		return m.mmadCost(in, work)
	case isa.FormCopy:
		return m.copyCost(in)
	case isa.FormLoad:
		return m.loadCost(in, in.Load.RepeatTimes*in.LoadFractals()*isa.FractalBytes)
	case isa.FormImage:
		return m.imageCost(in)
	case isa.FormFill: // assumed to write as fast as a load does
		filled := in.Filled()
		return m.loadCost(in, filled.Count*filled.Bytes)
	case isa.FormFixpipe:
		const elementsPerCycle = 64
		p := &in.Fixpipe
		return localCost{rate: at(p.Matrices()*p.MSize*p.NSize, elementsPerCycle), latency: loadLatency}
	}
	repeats, computes := in.Repeats()
	if !computes {
		panic("pipeline: " + in.Op.String() + " has no cost")
	}
	return m.vectorCost(in, repeats, work)
}

func (m *model) loadCost(in *isa.Instr, bytes int) localCost {
	bpc := m.L1ToL0ABpc
	if in.Dst.Buffer.Space == isa.L0B {
		bpc = m.L1ToL0BBpc
	}
	return localCost{fixed: Cycle, rate: at(bytes, bpc), latency: loadLatency}
}

// imageCost follows the manual's table for A2. A fractal takes longer than a plain load's by the pixels that the
// filter skips and by the lines of the image that its rows lie in, up to a cycle for each row.
func (m *model) imageCost(in *isa.Instr) localCost {
	const plainCycles, mostCycles = 2, isa.FractalRows
	p := in.Image
	rows, blocks := in.ImageExtent()
	down, across := p.Places()
	bands, extra := (rows+isa.FractalRows-1)/isa.FractalRows, 0
	for band := range bands {
		cycles, first := plainCycles*p.Filter.StrideW, p.MStartPt+band*isa.FractalRows
		last := min(first+isa.FractalRows, p.MStartPt+rows) - 1
		if lines := min(last/across, down-1) - first/across + 1; lines > 1 {
			cycles += lines
		}
		if stride := p.Filter.StrideW; stride&(stride-1) != 0 {
			cycles = mostCycles
		}
		extra += min(cycles, mostCycles) - plainCycles
	}
	cost := m.loadCost(in, bands*blocks*isa.FractalBytes)
	cost.rate += Time(extra*blocks) * Cycle
	return cost
}

func (m *model) mmadCost(in *isa.Instr, work *Work) localCost {
	work.CubeOps += 2 * int64(in.Mmad.M) * int64(in.Mmad.N) * int64(in.Mmad.K)
	rows, columns, depth := in.Fractals()
	step := Cycle
	if in.Src0.Type.Size() == 4 && in.Round == isa.CastNone { // HF32 has the full rate
		step *= 2
	}
	work.CubeAtPeak += step * Time(in.Mmad.M*in.Mmad.N*in.Src0.Type.Bytes(in.Mmad.K)) / (isa.FractalRows * isa.FractalBytes)
	return localCost{fixed: cycles(m.MmadStartupCycles), rate: Time(rows*columns*depth) * step, latency: mmadLatency}
}

func (m *model) copyCost(in *isa.Instr) localCost {
	b := in.Bursts()
	bytes := b.Count * b.SrcBytes
	if in.Op == isa.BroadCastVecToMM { // assumed to be as fast as the way back
		return localCost{fixed: m.startup[isa.StartupPlain], rate: at(b.Count*b.DstBytes, m.L0CToUBBpc)}
	}
	switch to := in.Dst.Buffer.Space; in.Src0.Buffer.Space {
	case isa.L0C:
		if in.Copy.FirstRows { // assumed to read no other row
			bytes /= isa.FractalRows
		}
		return localCost{fixed: m.startup[isa.StartupPlain], rate: at(bytes, m.L0CToUBBpc)}
	case to:
		repeats := b.Count * ((b.SrcBytes + isa.RepeatBytes - 1) / isa.RepeatBytes)
		return localCost{fixed: m.startup[isa.StartupPlain], rate: Time(repeats) * Cycle}
	default:
		bpc := [...]float64{isa.UB: m.L1ToUBBpc, isa.L1: m.UBToL1Bpc, isa.BT: m.L1ToBTBpc, isa.FB: m.L1ToBTBpc}[to]
		return localCost{fixed: Cycle, rate: at(bytes, bpc), latency: loadLatency}
	}
}

func (m *model) vectorCost(in *isa.Instr, repeats int, work *Work) localCost {
	lanes, passes := in.Lanes(), in.Passes()
	startup, rate := in.Op.Cost(max(in.Dst.Type.Size(), in.Src0.Type.Size()))
	c := localCost{fixed: m.startup[startup]}
	switch {
	case in.Op == isa.Brcb && isa.Has(m.chip, isa.SoftwareBrcb):
		const calls = 3 // the library fills, transposes and copies
		c.fixed, repeats = calls*c.fixed, calls*repeats
	case in.Src1.Buffer != nil && passes[1].Repeats > 0:
		c.fixed += cycles(m.VecPartialRepeatCycles)
	}
	c.rate = Time(repeats*rate) * Cycle
	ops := passes[0].Repeats*passes[0].Lanes + passes[1].Lanes
	work.VectorOps += int64(ops)
	work.VectorAtPeak += min(c.rate, Time(ops*rate)*Cycle/Time(lanes))

	if repeats > 0 && walksBanks(in.Op.Form()) {
		active := passes[1].Lanes
		if passes[0].Repeats > 0 {
			active = max(active, passes[0].Lanes)
		}
		banks := m.bankTime(in, repeats, min(lanes, active))
		c.conflict = max(0, (Time(repeats)*banks.all+Cycle-1)/Cycle*Cycle-c.rate)
		c.writeConflict = max(0, Time(repeats)*banks.writes-c.rate)
	}
	return c
}

// walksBanks picks the forms whose operands go through UB by block and repeat strides.
func walksBanks(f isa.Form) bool {
	return f == isa.FormElementwise || f == isa.FormCompare || f == isa.FormSelect || f == isa.FormReduce
}
