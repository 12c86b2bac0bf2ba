package page

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// The summary's figures go to the page as text, spelt by the functions that the terminal uses.
// viewer/types.js describes the fields.

type tileJSON struct {
	Label  string `json:"label"`
	Value  string `json:"value"`
	Detail string `json:"detail"`
}

type gaugeJSON struct {
	Share   float64 `json:"share"`
	Time    string  `json:"time"`
	Percent string  `json:"percent"`
}

type pipeJSON struct {
	gaugeJSON
	Pipe    isa.Pipe `json:"pipe"`
	Cores   string   `json:"cores"`
	Busiest bool     `json:"busiest"`
}

type causeJSON struct {
	gaugeJSON
	Name  string      `json:"name"`
	Line  int         `json:"line"`
	Parts []causeJSON `json:"parts"`
}

type roofsJSON struct {
	DRAMGBps   float64 `json:"dramGBps"`
	L2GBps     float64 `json:"l2GBps"`
	CubeGops   float64 `json:"cubeGops"`
	VectorGops float64 `json:"vectorGops"`
}

func tilesOf(r *sim.Report, c *chip.Chip) []tileJSON {
	if r.Instructions == 0 {
		return []tileJSON{}
	}
	time := tileJSON{"Duration", format.Microseconds(r.DurationUs), format.Counted(r.Cycles, "cycle") + ", " + format.Counted(r.Blocks, "block")}
	if !r.Completed {
		time.Label = "Time to the fault"
	}
	tiles, t := []tileJSON{time}, r.Traffic
	if r.Completed && r.RooflineUs > 0 {
		tiles = append(tiles, tileJSON{"Roofline", timesOf(r.RooflineDistance), verdict.Roofline(r)})
	}
	tiles = append(tiles, tileJSON{"GM bandwidth", format.Bandwidth(t.ReadBytes+t.WriteBytes, r.DurationUs),
		format.ByteSize(t.ReadBytes) + " read, " + format.ByteSize(t.WriteBytes) + " written"})
	if c != nil {
		budget := c.Timing.DRAMBudgetGBps
		tiles = append(tiles, tileJSON{"DRAM bandwidth", format.Bandwidth(t.DRAMBytes, r.DurationUs),
			fmt.Sprintf("%s of %s GB/s", format.Percent(float64(t.DRAMBytes)/r.DurationUs/1e3/budget), format.Grouped(int(budget)))})
	}
	for _, m := range []struct{ name, key string }{{"UB", "ub"}, {"L1", "l1"}} {
		if use := r.Memory[m.key]; use.PeakBytes > 0 {
			tiles = append(tiles, tileJSON{m.name, percentOf(use.PeakBytes, use.CapacityBytes),
				fmt.Sprintf("%s of %s B", format.Grouped(use.PeakBytes), format.Grouped(use.CapacityBytes))})
		}
	}
	return tiles
}

func timesOf(ratio float64) string {
	if ratio >= 100 {
		return format.Grouped(int(math.Round(ratio))) + "×"
	}
	return fmt.Sprintf("%.2f×", ratio)
}

func percentOf(part, whole int) string { return format.Percent(float64(part) / float64(max(whole, 1))) }

// pipesOf lists the pipes that had work. A mixed kernel's two kinds of core stay apart: their mean describes neither.
func pipesOf(r *sim.Result) []pipeJSON {
	pipes := []pipeJSON{}
	add := func(cores string, useOf func(isa.Pipe) sim.PipeUse) {
		for _, p := range record.FlowOrder {
			if use := useOf(p); use.BusyUs > 0 {
				gauge := gaugeJSON{use.Ratio, format.Microseconds(use.BusyUs), format.Percent(use.Ratio)}
				pipes = append(pipes, pipeJSON{gauge, p, cores, sim.PipeKey(p) == r.Bound && use == r.Pipes[r.Bound]})
			}
		}
	}
	if !record.IsMixed(r) {
		add("", func(p isa.Pipe) sim.PipeUse { return r.Pipes[sim.PipeKey(p)] })
		return pipes
	}
	for _, kind := range []isa.CoreKind{isa.AIC, isa.AIV} {
		add(kind.String(), func(p isa.Pipe) sim.PipeUse { return meanUse(r, kind, p) })
	}
	return pipes
}

// meanUse is the report's own figure for the kind that keeps the pipe busier.
func meanUse(r *sim.Result, kind isa.CoreKind, p isa.Pipe) sim.PipeUse {
	var busyUs, timeUs, cores float64
	for _, c := range r.Cores {
		if c.Core.Kind == kind {
			busyUs += c.BusyUs[p]
			timeUs += c.TimeUs
			cores++
		}
	}
	const lastDigit = 1e-4
	if reported := r.Pipes[sim.PipeKey(p)]; math.Abs(reported.BusyUs-busyUs/cores) < lastDigit {
		return reported
	}
	return sim.PipeUse{BusyUs: busyUs / cores, Ratio: busyUs / timeUs}
}

func shareOfPath(cycles int64, r *sim.Report) gaugeJSON {
	share := float64(cycles) / float64(r.Cycles)
	return gaugeJSON{share, format.Microseconds(share * r.DurationUs), format.Share(share)}
}

// causesOf gives each cause its lines as parts. The smallest causes become the parts of one.
func causesOf(l *Launch, source *sourceJSON) []causeJSON {
	const most = 6
	causes, rest := []causeJSON{}, int64(0)
	for i, c := range l.Causes {
		cause := causeJSON{gaugeJSON: shareOfPath(c.Cycles, l.Report), Name: c.Name, Line: noLine}
		for _, s := range c.Shares {
			cause.Parts = append(cause.Parts, causeJSON{shareOfPath(s.Cycles, l.Report), "no line", source.lineOf(s.Site), nil})
		}
		if causes = append(causes, cause); i >= most {
			rest += c.Cycles
		}
	}
	if len(causes) <= most+1 {
		return causes
	}
	others := causes[most:]
	return append(causes[:most:most], causeJSON{shareOfPath(rest, l.Report), format.Counted(len(others), "other"), noLine, others})
}

// roofsOf gives the whole chip's rates. The peaks are those of float16, with one vector repeat a cycle.
func roofsOf(c *chip.Chip) *roofsJSON {
	if c == nil {
		return nil
	}
	ghz := float64(c.FreqMHz) / 1e3
	return &roofsJSON{
		DRAMGBps:   c.Timing.DRAMBudgetGBps,
		L2GBps:     c.Timing.L2BudgetBpc * float64(c.AICores) * ghz,
		CubeGops:   c.PeakCubeFLOPS() / 1e9,
		VectorGops: float64(c.VectorCores()*isa.RepeatBytes/tensor.Float16.Size()) * ghz,
	}
}
