package chip

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type set = map[string]string

func with(t *testing.T, c *Chip, figures set) *Chip {
	t.Helper()
	changed, err := c.With(figures)
	require.NoError(t, err)
	return changed
}

func TestDependentFiguresFollow(t *testing.T) {
	type want = map[string]any
	for _, tt := range []struct {
		chip string
		set  set
		want want
	}{
		{"a2", set{"ub_bytes": "262144"},
			want{"ub_tiling_bytes": 262144 - 256, "ub_scratch_offset": 262144 - 8192, "ub_banks": 64}},
		{"a2", set{"ub_bytes": "262144", "ub_tiling_bytes": "131072"},
			want{"ub_tiling_bytes": 131072, "ub_scratch_offset": 262144 - 8192}},
		{"a2", set{"ub_bytes": "4096"}, want{"ub_scratch_offset": 0, "ub_banks": 16}},
		{"310b", set{"ub_bytes": "131072"}, want{"ub_tiling_bytes": 131072, "ub_scratch_offset": 131072}},
		{"a2", set{"l1_bytes": "1 MiB"}, want{"l1_tiling_bytes": 1<<20 - 256}},
		{"a2", set{"ai_cores": "32"}, want{"aiv_cores": 64}},
		{"a2", set{"aiv_cores": "8"}, want{"ai_cores": 4}},
		{"a2", set{"ub_banks": "96"}, want{"ub_bank_bytes": 2048}},
		{"a2", set{"ub_bank_bytes": "2048"}, want{"ub_banks": 96}},
		{"a2", set{"gm_gbps": "800"}, want{"dram_budget_gbps": Default().Timing.DRAMBudgetGBps / 2}},
		{"a2", set{"gm_gbps": "800", "dram_budget_gbps": "500"}, want{"dram_budget_gbps": 500.0}},
		{"910", set{"gm_gbps": "1000"}, want{"dram_budget_gbps": 800.0}},
		{"910", set{"ini_ddr_rate": "16", "ai_cores": "8"}, want{"dram_budget_gbps": 16 * 8 * 1.0}},
		{"300i", set{"ini_l2_read_rate": "20", "read_l1_bpc": "30"},
			want{"read_ub_bpc": 20.0, "read_l1_bpc": 30.0, "read_miss_bpc": 20.0}},
	} {
		c := with(t, lookup(t, tt.chip), tt.set)
		for key, value := range tt.want {
			assert.Equal(t, value, figureOf(t, c, key).Value, "%s after %v", key, tt.set)
		}
	}
}

func TestValueSpellings(t *testing.T) {
	for _, text := range []string{
		"262144", " 262_144 ", "0x40000", "0262144", "262144.0", "2.62144e5", "262144 B", "262144 bytes",
		"256K", "256 KB", "256KiB", "0.25mb",
	} {
		assert.Equal(t, 262144, with(t, Default(), set{"UB-Bytes": text}).UBBytes, text)
	}
	assert.Equal(t, 1500, with(t, Default(), set{"freq_mhz": "1500 MHz"}).FreqMHz)
}

func TestWithRefuses(t *testing.T) {
	for _, tt := range []struct {
		chip string
		set  set
		want string
	}{
		{"a2", set{"ub_byte": "1024"}, `unknown key "ub_byte"; did you mean ub_bytes?` + "\nkeys: ai_cores, aiv_cores"},
		{"a2", set{"ai_cores": "0"}, "ai_cores = 0: must be a whole number from 1 to 1024"},
		{"a2", set{"ai_cores": "2.5"}, "ai_cores = 2.5: must be a whole number"},
		{"a2", set{"ub_bytes": "1000"}, "ub_bytes = 1000: must be a multiple of 32 from 512 to 67108864 bytes"},
		{"a2", set{"ub_bytes": "1e300"}, "ub_bytes = 1e+300: must be"},
		{"a2", set{"ub_bytes": "196,608"}, `ub_bytes = "196,608": must be`},
		{"a2", set{"ub_bytes": ""}, `ub_bytes = "": must be`},
		{"a2", set{"ub_bytes": "1024", "UB_BYTES": "2048"}, "ub_bytes is given twice"},
		{"a2", set{"freq_mhz": "1.8 GHz"}, "from 1 to 100000 MHz"},
		{"a2", set{"write_bpc": "0"}, "write_bpc = 0: must be a number from 0.01"},
		{"a2", set{"flag_cycles": "nan"}, "flag_cycles = NaN: must be"},
		{"a2", set{"fifo_depth": "1025"}, "from 1 to 1024"},
		{"a2", set{"event_ids": "17"}, "from 1 to 16"},
		{"a2", set{"bf16": "maybe"}, "must be true or false"},
		{"a2", set{"aiv_cores": "7"}, "aiv_cores = 7: must be twice ai_cores"},
		{"a2", set{"ai_cores": "1024", "ub_bytes": "64MB"}, "at most 4096 MB are simulated"},
		{"a2", set{"ub_tiling_bytes": "256KB"}, "must be at most ub_bytes, which is 196608"},
		{"a2", set{"ub_scratch_offset": "256KB"}, "must be at most ub_bytes"},
		{"a2", set{"l1_tiling_bytes": "1MB"}, "must be at most l1_bytes"},
		{"a2", set{"ub_bank_groups": "12"}, "must be 1, 2, 4, 8, 16 or 32"},
		{"a2", set{"ub_banks": "50"}, "must be a multiple of ub_bank_groups"},
		{"a2", set{"ub_banks": "16", "ub_bank_bytes": "4096"}, "must be at least 48"},
		{"a2", set{"fixpipe": "0"}, "must be true on architecture 2201"},
		{"a2", set{"cube_f16_tflops": "400"}, "set ai_cores or freq_mhz instead"},
		{"a2", set{"ini_l2_write_rate": "86"}, "do not describe architecture 2201; set write_bpc instead"},
		{"a2", set{"ini_l1_to_ub_rate": "86"}, "no such path"},
		{"300i", set{"hw_cross_core_sync": "1"}, "must be false on architecture 2002"},
		{"300i", set{"aiv_cores": "16"}, "architecture 2002 has no such part"},
		{"300i", set{"ini_ddr_rate": "-1"}, "ini_ddr_rate = -1: must be"},
		{"300i", set{"ini_ddr_rate": "9", "gm_gbps": "100"}, "give one of them"},
	} {
		_, err := lookup(t, tt.chip).With(tt.set)
		assert.ErrorContains(t, err, tt.want)
	}
}

func TestValidateRefusesEditedFields(t *testing.T) {
	for want, edit := range map[string]func(*Chip){
		`name = ""`:           func(c *Chip) { *c = Chip{} },
		`name = "a\x1b[2Jb"`:  func(c *Chip) { c.Name = "a\x1b[2Jb" },
		`Family = "A9"`:       func(c *Chip) { c.Family = "A9" },
		"Arch = 2002":         func(c *Chip) { c.Arch = Arch2002 },
		"Split = false":       func(c *Chip) { c.Split = false },
		"ub_bank_groups = 0":  func(c *Chip) { c.UBBankGroups = 0 },
		"read_miss_ns = +Inf": func(c *Chip) { c.Timing.ReadMissNs = math.Inf(1) },
	} {
		c := Default()
		edit(c)
		assert.ErrorContains(t, c.Validate(), want)
		assert.NotEmpty(t, c.Figures(), "an invalid chip can still be shown")
	}
}

func TestOnlyUntimedChangesKeepTheCalibration(t *testing.T) {
	assert.True(t, with(t, Default(), set{"ub_bytes": "256KB", "l2_bytes": "64MB", "freq_mhz": "1800"}).Calibrated)
	for _, key := range []string{"freq_mhz", "ai_cores", "gm_gbps", "flag_cycles"} {
		assert.False(t, with(t, Default(), set{key: "100"}).Calibrated, key)
	}
}

func TestFiguresSayWhatTheUserSet(t *testing.T) {
	c := with(t, Default(), set{"ub_bytes": "256KB"})
	assert.Equal(t, SetByUser, figureOf(t, c, "ub_bytes").Basis)
	assert.Equal(t, "follows ub_bytes", figureOf(t, c, "ub_tiling_bytes").Source)
	assert.Equal(t, Documented, figureOf(t, c, "l1_bytes").Basis)
}

// requireRepeatable checks that both Changes and the written file give the chip's figures again.
func requireRepeatable(t *testing.T, c *Chip) {
	t.Helper()
	require.NoError(t, c.Validate())
	base, changes := c.Changes()
	var file bytes.Buffer
	require.NoError(t, c.WriteTOML(&file))
	reread, err := parseTOML(file.Bytes(), c.Name)
	require.NoError(t, err)
	for _, again := range []*Chip{with(t, lookup(t, base), changes), reread} {
		again.Name, again.Calibrated = c.Name, c.Calibrated
		require.Equal(t, c, again, "%v", changes)
	}
}

func TestAnyChipCanBeRepeated(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	figures, changed := builtIn().figures, 0
	for _, c := range All() {
		requireRepeatable(t, c)
		for range 12 {
			edits := set{}
			for range 2 {
				f := figures[random.IntN(len(figures))]
				edits[f.key] = formatNumber(f.get(c) * []float64{0.5, 1, 2}[random.IntN(3)])
			}
			if next, err := c.With(edits); err == nil {
				c, changed = next, changed+1
				requireRepeatable(t, c)
			}
		}
	}
	assert.Greater(t, changed, 100)

	// Dependent figures held at the base's values, or away from where they would follow to.
	requireRepeatable(t, with(t, Default(), set{"ub_bytes": "256KB", "ub_tiling_bytes": "196352"}))
	requireRepeatable(t, with(t, Default(), set{"ub_banks": "96", "ub_bank_bytes": "4096"}))
}

func FuzzWith(f *testing.F) {
	f.Add(uint8(3), "ub_bytes", "256 KB", "ub_banks", "128")
	f.Add(uint8(14), "ini_ddr_rate", "3.5", "ai_cores", "0x10")
	f.Fuzz(func(t *testing.T, soc uint8, key1, value1, key2, value2 string) {
		all := All()
		if c, err := all[int(soc)%len(all)].With(set{key1: value1, key2: value2}); err == nil {
			requireRepeatable(t, c)
		}
	})
}
