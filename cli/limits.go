package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

type limitsFlags struct {
	chips []string
	set   pairs
	json  bool
}

func (a *app) limitsCommand() *cobra.Command {
	f := &limitsFlags{}
	cmd := &cobra.Command{
		Use:   "limits [OP]",
		Short: "Show the UB limits on shapes, beside what the kernels really reserve",
		Long: `Show how large a shape UB allows, for each operator, chip and type, with the formula behind the limit.
Each kernel is launched at that size, to see what it really reserves.`,
		Example: a.examples(`
			$ limits
			$ limits OP --chip a2,310p
			$ limits OP --set ub_bytes=256KB --json`),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.limits(cmd.Context(), args, f) },
	}
	cmd.Flags().StringArrayVar(&f.chips, "chip", nil,
		"a comma `LIST` of chips (default: the SoC of each product; with --set, "+chip.Default().Name+")")
	f.set.register(cmd.Flags(), "set", "KEY=VALUE", "override a figure of the chips, such as ub_bytes=256KB")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	a.complete(cmd)
	return cmd
}

func (f *limitsFlags) open() (chips []*chip.Chip, err error) {
	names := splitChips(f.chips)
	if len(names) == 0 && len(f.set.values) == 0 {
		return slices.DeleteFunc(chip.All(), func(c *chip.Chip) bool { return len(c.Products()) == 0 }), nil
	} else if len(names) == 0 {
		names = []string{chip.Default().Name}
	}
	for _, name := range names {
		c, err := openChip(name, f.set.values)
		if err != nil {
			return nil, err
		}
		chips = append(chips, c)
	}
	return chips, nil
}

// A limitRow is one limit of an operator on a chip.
type limitRow struct {
	Op   string `json:"op"`
	Chip string `json:"chip"`
	measuredLimit
}

type measuredLimit struct {
	DType     tensor.DType `json:"dtype"`
	Case      string       `json:"case"`
	Dimension string       `json:"dimension"`
	// Largest is 0 where UB sets no bound.
	Largest       int    `json:"largest"`
	Documented    bool   `json:"documented"`
	Formula       string `json:"formula"`
	FormulaBytes  int    `json:"formula_bytes"`
	ReservedBytes int    `json:"reserved_bytes"`
	CapacityBytes int    `json:"capacity_bytes"`
	// Failure says why the kernel did not pass at that size.
	Failure string `json:"failure,omitempty"`
}

// A limitGroup is the chips on which an operator has the same limits.
type limitGroup struct {
	chips  []string
	limits []measuredLimit
}

func (a *app) limits(ctx context.Context, args []string, f *limitsFlags) error {
	operators, err := a.chosen(ctx, args, &sourceFlags{})
	if err != nil {
		return err
	}
	chips, err := f.open()
	if err != nil {
		return err
	}
	rows := []limitRow{}
	for i, op := range operators {
		var groups []limitGroup
		for _, c := range chips {
			limits, err := measureLimits(ctx, op, c)
			if err != nil {
				return err
			}
			for _, limit := range limits {
				rows = append(rows, limitRow{op.Name, c.Name, limit})
			}
			groups = joinGroup(groups, c.Name, limits)
		}
		if !f.json {
			a.writeLimits(op, groups, i == 0)
		}
	}
	if f.json {
		err = format.WriteJSON(a.stdout, rows)
	}
	if err == nil && slices.ContainsFunc(rows, func(r limitRow) bool { return r.Failure != "" }) {
		return errFailed
	}
	return err
}

func joinGroup(groups []limitGroup, name string, limits []measuredLimit) []limitGroup {
	if i := slices.IndexFunc(groups, func(g limitGroup) bool { return slices.Equal(g.limits, limits) }); i >= 0 {
		groups[i].chips = append(groups[i].chips, name)
	} else if len(limits) > 0 {
		groups = append(groups, limitGroup{[]string{name}, limits})
	}
	return groups
}

func measureLimits(ctx context.Context, op *sim.Operator, c *chip.Chip) (limits []measuredLimit, err error) {
	if op.Limits == nil || !op.Supports(c) {
		return nil, nil
	}
	for _, l := range op.Limits(c) {
		d, err := sim.NewDevice(c)
		if err != nil {
			return nil, err
		}
		m := measuredLimit{
			DType:         l.DType,
			Case:          l.Case,
			Dimension:     l.Dimension,
			Largest:       l.Largest,
			Documented:    l.Documented,
			Formula:       l.Formula,
			FormulaBytes:  l.FormulaBytes,
			CapacityBytes: c.UBBytes,
		}
		report, err := op.Run(ctx, d, sim.Job{
			Call:    l.Call,
			DType:   l.DType,
			Seed:    1,
			Options: sim.Options{TimingOnly: true},
		})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil {
			m.ReservedBytes, err = report.Memory["ub"].PeakBytes, report.Err()
		}
		if err != nil {
			m.Failure = format.OneLine(err.Error())
		}
		limits = append(limits, m)
	}
	return limits, nil
}

func (a *app) writeLimits(op *sim.Operator, groups []limitGroup, first bool) {
	if !first {
		fmt.Fprintln(a.stdout)
	}
	switch {
	case op.Limits == nil:
		fmt.Fprintf(a.stdout, "%s states no limit\n", a.Bold(op.Name))
	case len(groups) == 0:
		fmt.Fprintf(a.stdout, "%s has no limit to show on the chosen chips\n", a.Bold(op.Name))
	default:
		fmt.Fprintln(a.stdout, a.Bold(op.Name))
	}
	for _, g := range groups {
		fmt.Fprintf(a.stdout, "  on %s, with %s B of UB\n", strings.Join(g.chips, " and "), format.Grouped(g.limits[0].CapacityBytes))
		a.writeLimitTable(g.limits)
	}
}

// writeLimitTable gives each formula once, below the rows that refer to it by number.
func (a *app) writeLimitTable(limits []measuredLimit) {
	t := terminal.Table{Indent: "    ", Right: []int{3, 4, 5}}
	t.Heading(a.Palette, "type", "limit", "basis", "by formula", "reserved", "of UB", "")
	var formulas []string
	for _, l := range limits {
		if l.Formula != "" && !slices.Contains(formulas, l.Formula) {
			formulas = append(formulas, l.Formula)
		}
		limit := fmt.Sprintf("%s <= %d", l.Dimension, l.Largest)
		basis := "this kernel"
		byFormula := ""
		if l.Largest == 0 {
			limit, basis = l.Dimension+": any", ""
		}
		if l.Documented {
			basis = "documented"
		}
		if l.FormulaBytes > 0 {
			byFormula = format.Grouped(l.FormulaBytes) + " B"
		}
		if l.Formula != "" {
			byFormula = strings.TrimSpace(byFormula + a.Dim(fmt.Sprintf(" [%d]", slices.Index(formulas, l.Formula)+1)))
		}
		t.Add(strings.TrimSpace(l.DType.String()+" "+l.Case), a.Bold(limit), basis, byFormula, format.Grouped(l.ReservedBytes)+" B",
			format.Percent(float64(l.ReservedBytes)/float64(l.CapacityBytes)), a.Bad(l.Failure))
	}
	if !slices.ContainsFunc(limits, func(l measuredLimit) bool { return l.Largest > 0 || l.Documented || l.Formula != "" }) {
		t.Rows[0][2], t.Rows[0][3] = "", "" // the headings of empty columns
	}
	t.Write(a.stdout)
	for i, formula := range formulas {
		fmt.Fprintln(a.stdout, a.Dim(fmt.Sprintf("    [%d] %s", i+1, formula)))
	}
}
