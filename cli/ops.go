package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func (a *app) opsCommand() *cobra.Command {
	var asJSON bool
	var source sourceFlags
	cmd := &cobra.Command{
		Use:   "ops [OP|PATH]",
		Short: "List the operators, or describe one: tensors, attributes and tunings",
		Example: a.examples(`
			$ ops
			$ ops OP --json`),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.ops(cmd.Context(), args, &source, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	source.register(cmd.Flags())
	a.complete(cmd)
	return cmd
}

type opInfo struct {
	Name     string       `json:"name"`
	Aliases  []string     `json:"aliases"`
	Summary  string       `json:"summary"`
	Families []string     `json:"families"`
	DTypes   []string     `json:"dtypes"`
	Inputs   []tensorInfo `json:"inputs"`
	Outputs  []tensorInfo `json:"outputs"`
	Attrs    []attrInfo   `json:"attrs"`
	Tunings  []tuningInfo `json:"tunings"`
}

type tensorInfo struct {
	Name     string `json:"name"`
	Doc      string `json:"doc"`
	Optional bool   `json:"optional"`
	// DType and Shape are those of a call with no flags.
	DType tensor.DType `json:"dtype,omitzero"`
	Shape tensor.Shape `json:"shape,omitzero"`
}

type attrInfo struct {
	Name    string `json:"name"`
	Doc     string `json:"doc"`
	Default string `json:"default"`
	// A Required one has no default.
	Required bool `json:"required,omitempty"`
}

type tuningInfo struct {
	Name    string `json:"name"`
	Doc     string `json:"doc"`
	Default string `json:"default"`
	Min     int    `json:"min"`
	Max     int    `json:"max"`
}

// chosen returns the operator that an optional argument names, or all.
func (a *app) chosen(ctx context.Context, args []string, f *sourceFlags) ([]*sim.Operator, error) {
	if len(args) == 0 {
		return a.operators, nil
	}
	s, err := a.loadSubject(ctx, args[0], f, chip.Default(), nil)
	return []*sim.Operator{s.Operator}, err
}

func (a *app) ops(ctx context.Context, args []string, f *sourceFlags, asJSON bool) error {
	operators, err := a.chosen(ctx, args, f)
	if err != nil {
		return err
	}
	infos := []opInfo{}
	for _, op := range operators {
		infos = append(infos, describeOperator(ctx, op))
	}
	switch {
	case asJSON && len(args) == 0:
		return format.WriteJSON(a.stdout, infos)
	case asJSON:
		return format.WriteJSON(a.stdout, infos[0])
	case len(args) == 0:
		t := terminal.Table{}
		t.Heading(a.Palette, "operator", "chips", "computes")
		for _, info := range infos {
			t.Add(a.Bold(info.Name), strings.Join(info.Families, " "), info.Summary)
		}
		t.Write(a.stdout)
	default:
		a.writeOperator(infos[0])
	}
	return nil
}

func describeOperator(ctx context.Context, op *sim.Operator) opInfo {
	info := opInfo{
		Name:     op.Name,
		Aliases:  format.Texts(op.Aliases),
		Summary:  op.Summary,
		DTypes:   format.Texts(op.DTypes),
		Families: []string{},
		Inputs:   []tensorInfo{},
		Outputs:  []tensorInfo{},
		Attrs:    []attrInfo{},
		Tunings:  []tuningInfo{},
	}
	for _, c := range chip.All() {
		if op.Supports(c) && !slices.Contains(info.Families, string(c.Family)) {
			info.Families = append(info.Families, string(c.Family))
		}
	}
	defaults := defaultTensors(ctx, op)
	describe := func(name, doc string, optional bool) tensorInfo {
		if t := defaults[name]; t != nil {
			return tensorInfo{name, doc, optional, t.DType(), t.Shape()}
		}
		return tensorInfo{Name: name, Doc: doc, Optional: optional}
	}
	for _, in := range op.Inputs {
		info.Inputs = append(info.Inputs, describe(in.Name, in.Doc, in.Optional))
	}
	for _, out := range op.Outputs {
		info.Outputs = append(info.Outputs, describe(out.Name, out.Doc, false))
	}
	for _, attr := range op.Attrs {
		described := attrInfo{Name: attr.Name, Doc: attr.Doc, Required: attr.Required}
		if !attr.Required {
			described.Default = fmt.Sprint(attr.Default)
		}
		info.Attrs = append(info.Attrs, described)
	}
	for _, t := range op.Tunings {
		info.Tunings = append(info.Tunings, tuningInfo{t.Name, t.Doc, t.DefaultDoc, t.Min, t.Max})
	}
	return info
}

// defaultTensors are those of a call with no flags. An operator that has no such call is described without them.
func defaultTensors(ctx context.Context, op *sim.Operator) map[string]*tensor.Tensor {
	chips := append([]*chip.Chip{chip.Default()}, chip.All()...)
	d, err := sim.NewDevice(chips[max(slices.IndexFunc(chips, op.Supports), 0)])
	if err != nil {
		return nil
	}
	report, err := plan(ctx, op, d, sim.Job{})
	if err != nil {
		return nil
	}
	return report.Tensors
}

func (a *app) writeOperator(info opInfo) {
	fmt.Fprintf(a.stdout, "%s  %s\n\n", a.Bold(info.Name), info.Summary)
	about := terminal.Table{Indent: "  "}
	list := func(label string, items []string) {
		if len(items) > 0 {
			about.Add(a.Dim(label), strings.Join(items, ", "))
		}
	}
	list("also", info.Aliases)
	list("chips", info.Families)
	list("types", info.DTypes)
	about.Write(a.stdout)

	t := terminal.Table{Indent: "  "}
	section := func(rows int, cells ...string) {
		if rows > 0 {
			t.Add()
			t.Heading(a.Palette, cells...)
		}
	}
	for i, tensors := range [][]tensorInfo{info.Inputs, info.Outputs} {
		section(len(tensors), []string{"input", "output"}[i], "default", "")
		for _, x := range tensors {
			t.Add(a.Bold(x.Name), x.byDefault(), x.Doc)
		}
	}
	section(len(info.Attrs), "--attr", "default", "")
	for _, attr := range info.Attrs {
		if attr.Required {
			attr.Default = "none (required)"
		}
		t.Add(a.Bold(attr.Name), attr.Default, attr.Doc)
	}
	section(len(info.Tunings), "--tune", "range", "")
	for _, tuning := range info.Tunings {
		t.Add(a.Bold(tuning.Name), tuning.span(), tuning.Doc)
		if tuning.Default != "" {
			t.Add("", "", a.Dim("default: "+tuning.Default))
		}
	}
	t.Write(a.stdout)
}

func (t tensorInfo) byDefault() string {
	switch {
	case t.Optional:
		return "absent (optional)"
	case t.DType == 0:
		return ""
	}
	return fmt.Sprintf("%s %s", t.DType, t.Shape)
}

func (t tuningInfo) span() string {
	switch {
	case t.Max < math.MaxInt32:
		return fmt.Sprintf("%d to %d", t.Min, t.Max)
	case t.Min > math.MinInt32:
		return fmt.Sprintf("%d or more", t.Min)
	}
	return "any"
}
