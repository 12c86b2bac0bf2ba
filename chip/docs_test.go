package chip

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the generated tables of docs/chips.md")

func TestManualMatchesTheData(t *testing.T) {
	const path = "../docs/chips.md"
	raw, err := os.ReadFile(path)
	require.NoError(t, err)
	have := strings.ReplaceAll(string(raw), "\r\n", "\n")
	want := have
	for name, rows := range map[string][][]string{"socs": socRows(), "families": familyRows(), "keys": keyRows()} {
		start, end := "<!-- generated: "+name+" -->\n", "<!-- end -->"
		require.Contains(t, have, start)
		want = regexp.MustCompile("(?s)"+start+".*?"+end).ReplaceAllLiteralString(want, start+markdown(rows)+end)
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		return
	}
	assert.Equal(t, want, have, "run: go test ./chip -update")
}

func markdown(rows [][]string) string {
	var b strings.Builder
	for i, row := range rows {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			b.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return b.String()
}

func socRows() [][]string {
	rows := [][]string{{"SoC", "Family", "Products", "Cores", "MHz", "L2, MB", "DRAM budget, GB/s", "Cube TFLOPS"}}
	for _, c := range All() {
		cores, products := fmt.Sprint(c.AICores), ""
		if c.Split {
			cores += fmt.Sprint(" + ", c.AIVCores)
		}
		if len(c.Products()) > 0 {
			products = "`" + strings.Join(c.Products(), "`, `") + "`"
		}
		rows = append(rows, []string{
			c.Name, string(c.Family), products, cores, fmt.Sprint(c.FreqMHz), fmt.Sprint(c.L2Bytes >> 20),
			fmt.Sprint(c.Timing.DRAMBudgetGBps), fmt.Sprintf("%.1f", c.PeakCubeFLOPS()/1e12),
		})
	}
	return rows
}

// familyRows has a column for each architecture with Ascend C, and a row for each figure that sets them apart.
func familyRows() [][]string {
	keys := strings.Fields(`ub_bytes ub_tiling_bytes ub_scratch_offset l1_bytes l0c_bytes bt_bytes event_ids
		bf16 fixpipe data_copy_pad inf_nan hw_cross_core_sync`)
	rows := [][]string{{"Family"}, {"Architecture"}, {"Cores"}, {"Calibrated"}}
	head := len(rows)
	for _, key := range keys {
		rows = append(rows, []string{"`" + key + "`"})
	}
	for _, product := range [][2]string{{"a2", "A2, A3"}, {"310p", "310P"}, {"310b", "310B"}, {"910", "910"}} {
		c := findSoC(product[0]).newChip()
		cores := map[bool]string{true: "split", false: "coupled"}[c.Split]
		for i, cell := range []any{product[1], c.Arch, cores, c.Calibrated} {
			rows[i] = append(rows[i], fmt.Sprint(cell))
		}
		for i, key := range keys {
			rows[head+i] = append(rows[head+i], builtIn().byKey[key].text(c))
		}
	}
	return rows
}

func keyRows() [][]string {
	rows := [][]string{{"Key", "Meaning"}}
	for _, f := range builtIn().figures {
		rows = append(rows, []string{"`" + f.key + "`", f.caption()})
	}
	return rows
}
