package chip

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// With returns a copy of the chip with the given figures changed, by key: {"ub_bytes": "256KB"}. Dependent figures
// follow unless they are given too. Entries of the support table are keys as well: {"types.Exp": "-float16"}. The copy
// stays calibrated, and fitted, only if no rate, latency, clock, core count or such entry changed.
func (c *Chip) With(figures map[string]string) (*Chip, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	entries, others := splitSupport(figures)
	given, err := c.baseSoC().parseSettings(others)
	if err != nil {
		return nil, err
	}
	supported, err := c.withSupport(entries)
	if err != nil {
		return nil, err
	}
	next := supported.apply(given)
	if next.flipped != c.flipped {
		next.Calibrated, next.fit = false, Fit{}
	}
	if err := next.Validate(); err != nil {
		return nil, err
	}
	for _, f := range builtIn().figures {
		if !f.Untimed && f.get(next) != f.get(c) {
			next.Calibrated, next.fit = false, Fit{}
		}
	}
	return next, nil
}

// settings holds values by key: figures and vendor rates.
type settings map[string]float64

func (s settings) has(key string) bool {
	_, ok := s[key]
	return ok
}

func (s *soc) parseSettings(texts map[string]string) (settings, error) {
	given := settings{}
	for _, spelling := range slices.Sorted(maps.Keys(texts)) {
		key := foldKey(spelling)
		f, err := s.resolveKey(key)
		if err != nil {
			return nil, err
		}
		if given.has(key) {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		if given[key], err = f.parse(texts[spelling]); err != nil {
			return nil, err
		}
		if err := f.check(given[key], s.chip.Arch); err != nil {
			return nil, err
		}
	}
	if given.has(ddrRateKey) && given.has("gm_gbps") {
		return nil, fmt.Errorf("%s and gm_gbps both decide dram_budget_gbps; give one of them", ddrRateKey)
	}
	return given, nil
}

// apply returns the chip with the settings and all that follows from them, unchecked.
func (c *Chip) apply(given settings) *Chip {
	next := *c
	for name, targets := range vendorRates {
		if rate, ok := given[vendorPrefix+name]; ok {
			for _, key := range targets {
				builtIn().byKey[key].set(&next, rate)
			}
		}
	}
	if rate, ok := given[vendorPrefix+"l2_read_rate"]; ok { // it caps every read
		next.Timing.ReadMissBpc = min(next.Timing.ReadMissBpc, rate)
		next.Timing.ND2NZBpc = min(next.Timing.ND2NZBpc, rate)
	}
	for _, f := range builtIn().figures {
		if x, ok := given[f.key]; ok {
			f.set(&next, x)
		}
	}
	next.follow(c, given)
	return &next
}

// follow moves the dependent figures that were not given, now that the others have changed from old.
func (c *Chip) follow(old *Chip, given settings) {
	move := func(key string, x int) {
		if f := builtIn().byKey[key]; !given.has(key) && f.existsOn(c.Arch) {
			f.set(c, float64(x))
		}
	}
	if c.AIVCores != old.AIVCores {
		move("ai_cores", ceilDiv(c.AIVCores, 2))
	}
	move("aiv_cores", 2*c.AICores)

	move("ub_tiling_bytes", old.UBTilingBytes+c.UBBytes-old.UBBytes)
	move("ub_scratch_offset", max(0, old.UBScratchOffset+c.UBBytes-old.UBBytes))
	move("l1_tiling_bytes", old.L1TilingBytes+c.L1Bytes-old.L1Bytes)

	// A larger UB has more banks of the same size; more banks in the same UB are smaller.
	if given.has("ub_banks") && c.UBBanks != c.banksNeeded() {
		move("ub_bank_bytes", ceilDiv(c.UBBytes, c.UBBanks*blockBytes)*blockBytes)
	}
	move("ub_banks", c.banksNeeded())

	if !given.has("dram_budget_gbps") {
		c.Timing.DRAMBudgetGBps = c.scaledDRAMBudget(old, given)
	}
}

const blockBytes = 32

// banksNeeded is the number of banks that hold UB, with equally many in each group.
func (c *Chip) banksNeeded() int {
	return ceilDiv(c.UBBytes, c.UBBankGroups*c.UBBankBytes) * c.UBBankGroups
}

// scaledDRAMBudget keeps the budget's share of the published bandwidth, or of cores x clock x the vendor's ddr_rate.
func (c *Chip) scaledDRAMBudget(old *Chip, given settings) float64 {
	const usualShare = 0.8 // of the peak, which large copies reach on A2
	scale := func(gbps, ratio float64) float64 { return math.Round(gbps*ratio*1e3) / 1e3 }
	switch base := c.baseSoC(); {
	case given.has(ddrRateKey):
		now := given[ddrRateKey] * float64(c.AICores*c.FreqMHz)
		before := base.INIDDRRate * float64(base.chip.AICores*base.chip.FreqMHz)
		return scale(base.chip.Timing.DRAMBudgetGBps, now/before)
	case c.GMGBps == old.GMGBps, c.GMGBps == 0:
		return old.Timing.DRAMBudgetGBps
	case old.GMGBps == 0:
		return scale(c.GMGBps, usualShare)
	default:
		return scale(old.Timing.DRAMBudgetGBps, c.GMGBps/old.GMGBps)
	}
}

// ceilDiv gives 0 for a divisor that Validate will refuse.
func ceilDiv(a, b int) int {
	if b <= 0 {
		return 0
	}
	return (a + b - 1) / b
}
