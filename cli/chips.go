package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
)

type chipsFlags struct {
	set                 pairs
	json, toml, sources bool
	support             bool
}

func (a *app) chipsCommand() *cobra.Command {
	f := &chipsFlags{}
	cmd := &cobra.Command{
		Use:   "chips [NAME]",
		Short: "List the chips, or give one's figures with their units and basis",
		Example: a.examples(`
			$ chips
			$ chips 310p --sources
			$ chips a2 --set ub_bytes=256KB --toml > big-ub.toml`),
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listChips(f)
			}
			return a.showChip(args[0], f)
		},
	}
	f.set.register(cmd.Flags(), "set", "KEY=VALUE", "override a figure, such as ub_bytes=256KB")
	cmd.Flags().BoolVar(&f.sources, "sources", false, "say where each figure comes from")
	cmd.Flags().BoolVar(&f.support, "support", false, "list the instructions, types, paths and features instead")
	cmd.Flags().BoolVar(&f.toml, "toml", false, "print a chip file to edit and pass to --chip")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("json", "toml")
	cmd.MarkFlagsMutuallyExclusive("support", "toml")
	a.complete(cmd)
	cmd.ValidArgsFunction = firstArgument(chipNames())
	return cmd
}

type chipInfo struct {
	Name       string        `json:"name"`
	Family     chip.Family   `json:"family"`
	Arch       chip.Arch     `json:"arch"`
	Products   []string      `json:"products"`
	AscendC    bool          `json:"ascend_c"`
	Split      bool          `json:"split"`
	Calibrated bool          `json:"calibrated"`
	Fit        *chip.Fit     `json:"fit,omitempty"`
	Figures    []chip.Figure `json:"figures"`
}

func describeChip(c *chip.Chip) chipInfo {
	return chipInfo{c.Name, c.Family, c.Arch, format.Texts(c.Products()), c.HasAscendC(), c.Split, c.Calibrated, c.Fit(), c.Figures()}
}

func (a *app) listChips(f *chipsFlags) error {
	if f.toml || f.sources || len(f.set.values) > 0 {
		return errors.New("--set, --toml and --sources need a chip's name")
	}
	if f.support {
		return errors.New("--support needs a chip's name")
	}
	if f.json {
		var infos []chipInfo
		for _, c := range chip.All() {
			infos = append(infos, describeChip(c))
		}
		return format.WriteJSON(a.stdout, infos)
	}
	t := terminal.Table{Right: []int{3, 4, 5, 6}}
	t.Heading(a.Palette, "SoC", "family", "cores", "MHz", "UB", "L1", "L2", "timing", "products")
	for _, c := range chip.All() {
		t.Add(a.Bold(c.Name), string(c.Family), describeCores(c), fmt.Sprint(c.FreqMHz), format.ByteSize(int64(c.UBBytes)),
			format.ByteSize(int64(c.L1Bytes)), format.ByteSize(int64(c.L2Bytes)), describeTiming(c), strings.Join(c.Products(), ", "))
	}
	t.Write(a.stdout)
	return nil
}

func describeCores(c *chip.Chip) string {
	if c.Split {
		return fmt.Sprintf("%d cube, %d vector", c.AICores, c.AIVCores)
	}
	return fmt.Sprintf("%d coupled", c.AICores)
}

func describeTiming(c *chip.Chip) string {
	switch {
	case !c.HasAscendC():
		return "no Ascend C"
	case c.Calibrated:
		return "calibrated"
	}
	return "uncalibrated"
}

func (a *app) showChip(name string, f *chipsFlags) error {
	c, err := openChip(name, f.set.values)
	switch {
	case err != nil:
		return err
	case f.toml:
		return c.WriteTOML(a.stdout)
	}
	info := describeChip(c)
	if f.support {
		info.Figures = c.Support()
	}
	if f.json {
		return format.WriteJSON(a.stdout, info)
	}
	fmt.Fprintf(a.stdout, "%s  family %s; cores: %s; %s\n", a.Bold(c.Name), c.Family, describeCores(c), describeTiming(c))
	if fit := c.Fit(); fit != nil {
		fmt.Fprintf(a.stdout, "Fitted to %s of %q; held out, their median error is %s\n",
			format.Counted(fit.Calls, "different call"), fit.Profile, errorSize(fit.HeldOutPercent))
	}
	fmt.Fprintln(a.stdout)
	t := terminal.Table{Indent: "  ", Right: []int{1}}
	t.Heading(a.Palette, "key", "value", "unit", "basis", "meaning")
	for _, figure := range info.Figures {
		basis := string(figure.Basis)
		if figure.Basis == chip.Assumed || figure.Basis == chip.SetByUser {
			basis = a.Caution(basis)
		}
		t.Add(figure.Key, a.Bold(fmt.Sprint(figure.Value)), figure.Unit, basis, figure.Meaning)
		if f.sources && figure.Source != "" {
			t.Add("", "", "", "", a.Dim(figure.Source))
		}
	}
	t.Write(a.stdout)
	return nil
}
