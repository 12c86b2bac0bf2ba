package chip

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"
)

// iniKey is a key of the vendor's platform_config/<SoC>.ini.
type iniKey struct{ section, name string }

func (k iniKey) String() string { return "[" + k.section + "] " + k.name }

var (
	iniName      = iniKey{"version", "SoC_version"}
	iniFamily    = iniKey{"version", "Short_SoC_version"}
	iniArch      = iniKey{"version", "NpuArch"}
	iniCores     = iniKey{"SoCInfo", "ai_core_cnt"}
	iniCubeCores = iniKey{"SoCInfo", "cube_core_cnt"}
	iniClock     = iniKey{"AICoreSpec", "cube_freq"}
	iniL2        = iniKey{"SoCInfo", "l2_size"}
)

// iniFigure says which of our keys a key of the platform file sets.
type iniFigure struct {
	from     iniKey
	key      string
	required bool
}

var iniFigures = []iniFigure{
	{iniCores, "ai_cores", true},
	{iniKey{"SoCInfo", "vector_core_cnt"}, "aiv_cores", false},
	{iniKey{"SoCInfo", "memory_size"}, "gm_bytes", false},
	{iniL2, "l2_bytes", true},
	{iniKey{"SoCInfo", "support_bf16"}, "bf16", false},
	{iniKey{"SoCInfo", "support_inf_nan"}, "inf_nan", false},
	{iniKey{"SoCInfo", "hardware_sync_betweencore"}, "hw_cross_core_sync", false},
	{iniClock, "freq_mhz", true},
	{iniKey{"AICoreSpec", "ub_size"}, "ub_bytes", true},
	{iniKey{"AICoreSpec", "l1_size"}, "l1_bytes", true},
	{iniKey{"AICoreSpec", "l0_a_size"}, "l0a_bytes", true},
	{iniKey{"AICoreSpec", "l0_b_size"}, "l0b_bytes", true},
	{iniKey{"AICoreSpec", "l0_c_size"}, "l0c_bytes", true},
	{iniKey{"AICoreSpec", "bt_size"}, "bt_bytes", false},
	{iniKey{"AICoreSpec", "ubbank_num"}, "ub_banks", false},
	{iniKey{"AICoreSpec", "ubbank_size"}, "ub_bank_bytes", false},
	{iniKey{"AICoreSpec", "ubbank_group_num"}, "ub_bank_groups", false},
	{iniKey{"AICoreSpec", "support_fixpipe"}, "fixpipe", false},
}

// iniConstants are the sizes in [AICoreSpec] that the instruction set is built on.
var iniConstants = []struct {
	name  string
	value float64
}{{"cube_m_size", 16}, {"cube_n_size", 16}, {"cube_k_size", 16}, {"vec_calc_size", 128}, {"ubblock_size", 32}}

// parseINI reads a platform file. What it does not state comes from the SoC of its name, or else the nearest one.
func parseINI(text []byte, _ string) (*Chip, error) {
	options := ini.LoadOptions{Insensitive: true, AllowShadows: true, IgnoreContinuation: true, KeyValueDelimiters: "="}
	file, err := ini.LoadSources(options, bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))) // a lone CR ends a line too
	if err != nil {
		return nil, fmt.Errorf("not a platform .ini: %.120q", strings.TrimSpace(err.Error()))
	}
	p := &platform{file: file}
	name := p.required(iniName)
	base, known := p.base(name)
	if p.err != nil {
		return nil, p.err
	}
	wanted := slices.Concat(iniFigures, base.iniRates())
	figures := p.figures(wanted, base, known)
	p.checkConstants()
	if p.err != nil {
		return nil, p.err
	}
	c, err := base.chip.With(figures)
	if refused, ok := errors.AsType[*valueError](err); ok {
		if i := slices.IndexFunc(wanted, func(w iniFigure) bool { return w.key == refused.key }); i >= 0 {
			err = fmt.Errorf("%s: %w", wanted[i].from, err)
		}
	}
	if err != nil {
		return nil, err
	}
	c.Calibrated = c.Calibrated && known
	return c.named(name)
}

// iniRates lists the rates that the SoC is timed with. On 2201 there are none: its files repeat the 910's.
func (s *soc) iniRates() []iniFigure {
	if len(s.arch.Rates) == 0 {
		return nil
	}
	const section = "AICoreMemoryRates"
	rates := []iniFigure{{from: iniKey{section, "ddr_rate"}, key: ddrRateKey}}
	for name := range vendorRates {
		rates = append(rates, iniFigure{from: iniKey{section, name}, key: vendorPrefix + name})
	}
	slices.SortFunc(rates, func(a, b iniFigure) int { return cmp.Compare(a.key, b.key) })
	return rates
}

// platform is a parsed file and the first error met in it.
type platform struct {
	file *ini.File
	err  error
}

func (p *platform) fail(format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf(format, args...))
}

// value gives "" for a key that is absent or empty.
func (p *platform) value(k iniKey) string {
	values := p.file.Section(k.section).Key(k.name).ValueWithShadows()
	if len(values) == 0 {
		return ""
	}
	if len(slices.Compact(values)) > 1 {
		p.fail("%s is given twice, as %q and %q", k, values[0], values[1])
	}
	return values[0]
}

func (p *platform) required(k iniKey) string {
	v := p.value(k)
	if v == "" {
		p.fail("%s is missing", k)
	}
	return v
}

// number gives 0 for a value that is none; With refuses those that matter.
func (p *platform) number(k iniKey) float64 {
	x, _ := parseNumber(p.value(k))
	return x
}

func (p *platform) checkConstants() {
	for _, constant := range iniConstants {
		k := iniKey{"AICoreSpec", constant.name}
		if p.value(k) != "" && p.number(k) != constant.value {
			p.fail("%s = %s: must be %v, which the instruction set is built on", k, p.value(k), constant.value)
		}
	}
	if cube := p.value(iniCubeCores); cube != "" && p.number(iniCubeCores) != p.number(iniCores) {
		p.fail("%s = %s: must equal %s, which is %q", iniCubeCores, cube, iniCores.name, p.value(iniCores))
	}
}

// figures gives the settings that make base the file's chip, less the values that the vendor's files misstate.
func (p *platform) figures(wanted []iniFigure, base *soc, known bool) map[string]string {
	const banksInEveryFile = 64 // whatever UB's size
	figures := map[string]string{}
	for _, w := range wanted {
		if w.required {
			p.required(w.from)
		}
		switch x := p.number(w.from); {
		case p.value(w.from) == "":
		case w.key == "aiv_cores" && !base.chip.Split: // vector-only cores, or the AI cores counted again
		case w.key == "ub_banks" && x == banksInEveryFile:
		case w.key == "freq_mhz" && known && base.INIFreqMHz != 0 && x == float64(base.INIFreqMHz):
		default:
			figures[w.key] = p.value(w.from)
		}
	}
	return figures
}

// base finds the SoC to start from, and whether it is the one that the file names. Files of older CANN releases have
// no NpuArch; their family decides.
func (p *platform) base(name string) (s *soc, known bool) {
	arch, family := p.value(iniArch), p.value(iniFamily)
	otherArch := func(s *soc) bool { return arch != "" && arch != strconv.Itoa(int(s.chip.Arch)) }
	inFamily := func(s *soc) bool { return strings.EqualFold(family, s.arch.Families[s.Family]) }
	if s := findSoC(name); s != nil && (!otherArch(s) || !s.chip.HasAscendC()) {
		return s, true
	}
	candidates := slices.DeleteFunc(slices.Clone(builtIn().SoCs), otherArch)
	if slices.ContainsFunc(candidates, inFamily) {
		candidates = slices.DeleteFunc(candidates, func(s *soc) bool { return !inFamily(s) })
	} else if arch == "" {
		p.fail("%s is missing, and %q is no built-in SoC; it must be %s", iniArch, name, simulatedArchs())
	}
	if len(candidates) == 0 {
		p.fail("%s = %s: that architecture is not simulated; it must be %s", iniArch, arch, simulatedArchs())
		return nil, false
	}
	return slices.MinFunc(candidates, func(a, b *soc) int { return cmp.Compare(p.distance(a), p.distance(b)) }), false
}

// distance sums the relative differences in cores, clock and L2, which tell the SoCs of a family apart.
func (p *platform) distance(s *soc) float64 {
	off := func(k iniKey, have int) float64 { return math.Abs(p.number(k)/float64(have) - 1) }
	clock := cmp.Or(s.INIFreqMHz, s.chip.FreqMHz)
	return off(iniCores, s.chip.AICores) + off(iniClock, clock) + off(iniL2, s.chip.L2Bytes)
}

func simulatedArchs() string {
	var archs []string
	for _, a := range builtIn().Architectures {
		if a.Arch != 0 {
			archs = append(archs, strconv.Itoa(int(a.Arch)))
		}
	}
	return "one of " + strings.Join(archs, ", ")
}
