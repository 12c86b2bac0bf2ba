package chip

import (
	"cmp"
	"fmt"
	"strings"
)

// A rate of the platform .ini is a key too, with this prefix.
const vendorPrefix = "ini_"

// ddrRateKey is the one vendor rate that is no figure's value: see scaledDRAMBudget.
const ddrRateKey = vendorPrefix + "ddr_rate"

// vendorRates gives the figures that each rate of the platform .ini stands for.
var vendorRates = map[string][]string{
	"l2_read_rate":    {"read_ub_bpc", "read_l1_bpc"},
	"l2_write_rate":   {"write_bpc"},
	"l1_to_l0_a_rate": {"l1_to_l0a_bpc"},
	"l1_to_l0_b_rate": {"l1_to_l0b_bpc"},
	"l1_to_ub_rate":   {"l1_to_ub_bpc"},
	"l0_c_to_ub_rate": {"l0c_to_ub_bpc"},
	"ub_to_l1_rate":   {"ub_to_l1_bpc"},
}

const chooseAChip = "it comes with the chip, so start from another chip"

// inertKeys are facts about a chip that a user may well try to set, each with what to do instead.
var inertKeys = map[string]string{
	"soc":                chooseAChip,
	"family":             chooseAChip,
	"npu_arch":           chooseAChip,
	"isa":                chooseAChip,
	"mode":               chooseAChip,
	"extra_vector_cores": "the 310P's vector-only cores are not simulated; set ai_cores instead",
	"cube_f16_tflops":    "it results from the cores and the clock; set ai_cores or freq_mhz instead",
	"ini_freq_mhz":       "set freq_mhz instead",
	"ini_ddr_read_rate":  "set dram_budget_gbps or read_miss_bpc instead",
	"ini_ddr_write_rate": "set dram_budget_gbps or write_back_factor instead",
	"ini_ub_to_ddr_rate": "set dram_budget_gbps or write_bpc instead",
	"ini_l2_rate":        "set read_ub_bpc, read_l1_bpc, write_bpc or l2_budget_bpc instead",
	"ini_ub_to_l2_rate":  "set write_bpc instead",
}

func foldKey(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

// resolveKey gives the figure that reads the key's value, or says why the key cannot be set on a chip like s.
func (s *soc) resolveKey(key string) (*figure, error) {
	cat := builtIn()
	if f := cat.byKey[key]; f != nil {
		return f, nil
	}
	if advice, ok := inertKeys[key]; ok {
		return nil, fmt.Errorf("%s has no effect on the model: %s", key, advice)
	}
	targets := rateTargets(key)
	if targets == nil {
		var keys []string
		for _, f := range cat.figuresOf(s.chip.Arch) {
			keys = append(keys, f.key)
		}
		near := cmp.Or(suggest(key, keys, foldKey), suggestEntry(key))
		return nil, fmt.Errorf("unknown key %q%s\nkeys: %s", key, near, strings.Join(keys, ", "))
	}
	rate := *cat.byKey[targets[0]]
	switch arch := s.chip.Arch; {
	case !rate.existsOn(arch):
		return nil, fmt.Errorf("%s has no effect on the model: %s has no such path", key, arch.describe())
	case len(s.arch.Rates) == 0:
		return nil, fmt.Errorf("%s has no effect on the model: the vendor's rates do not describe %s; set %s instead",
			key, arch.describe(), strings.Join(targets, " and "))
	}
	rate.key, rate.Unit = key, "bytes/cycle"
	return &rate, nil
}

// rateTargets gives the figures that a vendor rate's key sets, and nil for any other key.
func rateTargets(key string) []string {
	if key == ddrRateKey {
		return []string{"dram_budget_gbps"}
	}
	if name, ok := strings.CutPrefix(key, vendorPrefix); ok {
		return vendorRates[name]
	}
	return nil
}
