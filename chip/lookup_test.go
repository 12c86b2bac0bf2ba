package chip

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func lookup(t testing.TB, name string) *Chip {
	t.Helper()
	c, err := Lookup(name)
	require.NoError(t, err)
	return c
}

func figureOf(t *testing.T, c *Chip, key string) Figure {
	t.Helper()
	for _, f := range c.Figures() {
		if f.Key == key {
			return f
		}
	}
	require.Failf(t, "no such figure", "%s on %s", key, c.Name)
	return Figure{}
}

func TestEverySoCIsValidAndSourced(t *testing.T) {
	require.Len(t, All(), 27)
	for _, c := range All() {
		require.NoError(t, c.Validate(), c.Name)
		assert.Equal(t, c, lookup(t, c.Name))
		assert.Equal(t, c.Family == FamilyA2 || c.Family == FamilyA3, c.Calibrated, c.Name)
		assert.Equal(t, c.Name != "Ascend310", c.HasAscendC(), c.Name)
		assert.Equal(t, c, with(t, c, nil), "nothing follows when nothing is set")
		for _, f := range c.Figures() {
			assert.Contains(t, []Basis{Documented, Measured, Derived, Assumed}, f.Basis, f.Key)
			assert.NotEmpty(t, f.Meaning, f.Key)
			assert.NotEmpty(t, f.Source, f.Key)
		}
		for _, product := range c.Products() {
			assert.Equal(t, c, lookup(t, product))
		}
	}
}

func TestLookupSpellings(t *testing.T) {
	for name, want := range map[string]string{
		"ASCEND910b3": "Ascend910B3", "910b4-1": "Ascend910B4-1", "910_9362": "Ascend910_9362",
		"A2": "Ascend910B3", "a200i-a2": "Ascend910B3", "200i-a2": "Ascend310B1", "a3": "Ascend910_9382",
		"Atlas 300I Duo": "Ascend310P3", "300i": "Ascend310P3", "910": "Ascend910A", "910B": "Ascend910B",
		"310": "Ascend310",
	} {
		assert.Equal(t, want, lookup(t, name).Name, name)
	}
	_, err := Lookup("910_9328")
	assert.ErrorContains(t, err, "did you mean Ascend910_9362")
	_, err = Lookup("h100-sxm")
	assert.ErrorContains(t, err, "unknown chip \"h100-sxm\"\nSoCs: Ascend910B1, ")
}

func TestCallersGetCopies(t *testing.T) {
	c := Default()
	c.Products()[0] = "mine"
	c.UBBytes = 0
	All()[3].UBBytes = 0
	assert.Equal(t, 192*1024, Default().UBBytes)
	assert.Equal(t, "a2", Default().Products()[0])
}

// The vendor publishes 280 int8 TOPS for the two chips of a 300I Duo, and float16 runs at half that rate.
func TestPeakMatchesThePublishedOne(t *testing.T) {
	assert.InEpsilon(t, 280e12/2/2, lookup(t, "300i-duo").PeakCubeFLOPS(), 0.01)
}

func TestOtherArchitecturesTakeVendorRatesAndBorrowTheRest(t *testing.T) {
	c := lookup(t, "910")
	assert.Equal(t, []float64{110, 110, 86, 512}, []float64{
		c.Timing.ReadUBBpc, c.Timing.ReadL1Bpc, c.Timing.WriteBpc, c.Timing.L1ToL0ABpc,
	})
	assert.Equal(t, Documented, figureOf(t, c, "write_bpc").Basis)
	assert.Equal(t, Default().Timing.FlagCycles, c.Timing.FlagCycles)
	assert.Equal(t, Assumed, figureOf(t, c, "flag_cycles").Basis)
}

func TestFigureAsJSON(t *testing.T) {
	got, err := json.Marshal(figureOf(t, Default(), "freq_mhz"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"key": "freq_mhz", "value": 1800, "unit": "MHz", "meaning": "Core clock",
		"basis": "documented", "source": "the platform .ini"}`, string(got))
}
