// Package msprof writes a launch in the formats of the vendor's tools: the profiler's two tables, which need only a
// result, and the simulator's timeline, which needs a [traces.Recorder]. A column that is not modelled holds "NA".
package msprof

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// notModelled stands in the vendor's tables for a value that there is not.
const notModelled = "NA"

// WriteOpBasicInfo writes the OpBasicInfo.csv of `msprof op`, for a launch of the named operator.
func WriteOpBasicInfo(w io.Writer, op string, c *chip.Chip, r *sim.Result) error {
	opType, mixBlocks := notModelled, notModelled
	switch {
	case record.IsMixed(r):
		opType, mixBlocks = "mix", strconv.Itoa(2*r.Blocks)
	case len(r.Cores) > 0:
		opType = [...]string{
			isa.Coupled: "AI_CORE",
			isa.AIC:     "cube",
			isa.AIV:     "vector",
		}[r.Cores[0].Core.Kind]
	}
	var t table
	t.add("Op Name", asText(op))
	t.add("Op Type", opType)
	t.add("Task Duration(us)", decimal(r.DurationUs))
	t.add("Block Dim", strconv.Itoa(r.Blocks))
	if c.Split {
		t.add("Mix Block Dim", mixBlocks)
	}
	t.add("Device Id", "0")
	t.add("Pid", notModelled)
	t.add("Current Freq", strconv.Itoa(c.FreqMHz))
	t.add("Rated Freq", strconv.Itoa(c.FreqMHz))
	return csv.NewWriter(w).WriteAll([][]string{t.header, t.row})
}

// WritePipeUtilization writes the PipeUtilization.csv of `msprof op`: a row for each core, in the columns of Atlas A2
// if the chip has separate cube and vector cores, and otherwise in those of 310P.
func WritePipeUtilization(w io.Writer, c *chip.Chip, r *sim.Result) error {
	describe := coupledRow
	if c.Split {
		describe = splitRow
	}
	rows := [][]string{describe(&table{}, r).header}
	for _, core := range r.Cores {
		rows = append(rows, describe(&table{core: core}, r).row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func coupledRow(t *table, r *sim.Result) *table {
	t.section("aic_", isa.Coupled, r.FreqMHz)
	t.pipes(isa.M, isa.S, isa.MTE1, isa.MTE2, isa.MTE3)
	t.absent("icache_miss_rate")
	t.pipes(isa.V)
	return t
}

func splitRow(t *table, r *sim.Result) *table {
	block, subBlock := t.core.Core.Index, "cube0"
	if t.core.Core.Kind == isa.AIV {
		subBlock = "vector0"
		if record.IsMixed(r) {
			block, subBlock = t.core.Core.Group, fmt.Sprint("vector", block%2)
		}
	}
	t.add("block_id", strconv.Itoa(block))
	t.add("sub_block_id", subBlock)

	t.section("aic_", isa.AIC, r.FreqMHz)
	t.pipes(isa.M, isa.MTE1, isa.MTE2, isa.MTE3)
	t.absent("mte3_active_bw(GB/s)")
	t.pipes(isa.FIX)
	t.absent("fixpipe_active_bw(GB/s)", "icache_miss_rate")
	t.scalar("single", "dual", "mte1_stall", "mte2_stall", "mte3_stall", "cube_stall", "wait_ib", "wait")

	t.section("aiv_", isa.AIV, r.FreqMHz)
	t.pipes(isa.V, isa.MTE2)
	t.absent("mte2_active_bw(GB/s)")
	t.pipes(isa.MTE3)
	t.absent("mte3_active_bw(GB/s)", "icache_miss_rate")
	t.scalar("single", "dual", "mte2_stall", "mte3_stall", "stall_by_ub", "vector_stall", "wait_ib", "wait")
	return t
}

// A table builds a header and a row side by side, so that they cannot fall out of step.
type table struct {
	header, row []string
	core        sim.CoreResult
	// The columns of a section have its prefix, and values only on cores of its kind.
	prefix string
	kind   isa.CoreKind
}

func (t *table) add(column, value string) {
	if t.prefix != "" && t.kind != t.core.Core.Kind {
		value = notModelled
	}
	t.header = append(t.header, t.prefix+column)
	t.row = append(t.row, value)
}

func (t *table) section(prefix string, kind isa.CoreKind, freqMHz int) {
	t.prefix, t.kind = prefix, kind
	t.add("time(us)", decimal(t.core.TimeUs))
	t.add("total_cycles", strconv.Itoa(int(math.Round(t.core.TimeUs*float64(freqMHz)))))
}

func (t *table) pipes(pipes ...isa.Pipe) {
	for _, p := range pipes {
		name, busyUs, ratio := sim.PipeKey(p), t.core.BusyUs[p], 0.0
		if p == isa.M {
			name = "cube"
		}
		if t.core.TimeUs > 0 {
			ratio = busyUs / t.core.TimeUs
		}
		t.add(name+"_time(us)", decimal(busyUs))
		t.add(name+"_ratio", decimal(ratio))
	}
}

func (t *table) scalar(states ...string) {
	t.pipes(isa.S)
	for _, state := range states {
		t.absent("scalar_" + state + "_time(us)")
	}
}

func (t *table) absent(columns ...string) {
	for _, column := range columns {
		t.add(column, notModelled)
	}
}

func decimal(v float64) string { return strconv.FormatFloat(v, 'f', 6, 64) }

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " \t\r\n"), "=+-@") == 0 {
		return "'" + name
	}
	return name
}
