package sweep

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

type column struct {
	name  string
	value func(Point) string
}

// WriteCSV writes a row for each point. A failed point has no rank and no times.
func WriteCSV(w io.Writer, points []Point) error {
	columns := csvColumns(points)
	out, cells := csv.NewWriter(w), make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.name
	}
	_ = out.Write(cells) // Error gives the first failure
	for _, p := range points {
		for i, c := range columns {
			cells[i] = c.value(p)
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

func csvColumns(points []Point) []column {
	ranked := func(name string, value func(Point) any) column {
		return column{name, func(p Point) string {
			if p.Rank == 0 {
				return ""
			}
			return number(value(p))
		}}
	}
	columns := []column{
		ranked("rank", func(p Point) any { return p.Rank }),
		{"op", func(p Point) string { return asText(p.Op) }},
		{"chip", func(p Point) string { return asText(p.Chip) }},
	}
	if len(points) > 0 {
		for _, c := range points[0].Choices {
			if c.IsOfCall() {
				columns = append(columns, column{asText(c.Name), func(p Point) string { return asText(p.Choice(c.Name)) }})
			}
		}
	}
	set, tune := map[string]string{}, map[string]int{}
	for _, p := range points {
		maps.Copy(set, p.Call.Set)
		maps.Copy(tune, p.Tune)
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		columns = append(columns, column{"set." + key, func(p Point) string { return asText(p.figure(key)) }})
	}
	for _, name := range macroNames(points) {
		columns = append(columns, column{"define." + name, func(p Point) string { return asText(p.Choice(name)) }})
	}
	columns = append(columns, column{"cores", func(p Point) string { return numberIf(p.Call.Cores > 0, p.Call.Cores) }})
	for _, name := range slices.Sorted(maps.Keys(tune)) {
		columns = append(columns, column{"tune." + name, func(p Point) string {
			value, ok := p.Tune[name]
			return numberIf(ok, value)
		}})
	}
	columns = append(columns,
		ranked("duration_us", func(p Point) any { return p.DurationUs }),
		ranked("cycles", func(p Point) any { return p.Cycles }),
		ranked("calibrated", func(p Point) any { return p.Calibrated }),
		ranked("bound", func(p Point) any { return asText(p.Bound) }),
		ranked("tie", func(p Point) any { return p.Tie }),
		ranked("front", func(p Point) any { return p.Front }),
		ranked("blocks", func(p Point) any { return p.Blocks }),
		column{"ub_peak_bytes", func(p Point) string { return number(p.UBBytes()) }})
	for pipe := range isa.All {
		key := sim.PipeKey(pipe)
		columns = append(columns, ranked(key+"_ratio", func(p Point) any { return p.Pipes[key].Ratio }))
	}
	return append(columns,
		column{"failure", func(p Point) string { return asText(p.Failure) }},
		ranked("verified", func(p Point) any { return p.Verified }),
		column{"unverified", func(p Point) string { return asText(p.Unverified) }},
		column{"not_run", func(p Point) string { return number(p.NotRun) }},
		ranked("roofline_us", func(p Point) any { return p.RooflineUs }),
		ranked("memory", func(p Point) any { return asText(p.Limiting) }),
		ranked("memory_peak_bytes", func(p Point) any { return p.LimitingBytes() }))
}

// macroNames are those that are axes.
func macroNames(points []Point) (names []string) {
	for _, p := range points {
		for _, c := range p.Choices {
			if s := p.Call.Source; s != nil && slices.Contains(s.Defines, c.Name+"="+c.Value) && !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// figure prefers the list's own value, since a report leaves out one that equals the built-in chip's.
func (p Point) figure(key string) string { return cmp.Or(p.Choice(key), p.Call.Set[key]) }

func number(value any) string {
	if f, ok := value.(float64); ok {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func numberIf(present bool, value int) string {
	if !present {
		return ""
	}
	return number(value)
}

// asText keeps a spreadsheet from running a name as a formula.
func asText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
