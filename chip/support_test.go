package chip

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryEntryIsComplete(t *testing.T) {
	for _, e := range supportTable {
		assert.Same(t, e, findEntry(e.key()), "%s is there twice, or names an unknown type", e.key())
		assert.NotZero(t, e.computable, "no chip has %s", e.key())
		assert.Equal(t, e.section == pathSection, e.Pipe != "", "the pipe of %s", e.key())
		assert.True(t, e.section != featureSection || e.Meaning != "", "%s has no meaning", e.key())
		for _, a := range e.except {
			assert.Zero(t, e.byArch[a.column()], "%s on %d", e.key(), a)
		}
	}
}

func TestAChipFileChangesWhatIsSupported(t *testing.T) {
	c, err := parseTOML([]byte(`
		base = "310p"
		types.DataCopy = "+bf16"
		types.exp = "-half"
		types.Ln = []
		cast.f32.bf16 = ["cast_rint", "CAST_FLOOR"]
		"path.DataCopy.UB.UB" = false
		[feature]
		AtomicMinMax = true
		CounterMask = true`), "mine")
	require.NoError(t, err)
	_, changes := c.Changes()
	assert.Equal(t, map[string]string{
		"types.DataCopy": "any", "types.Exp": "float32", "types.Ln": "false", "cast.float32.bfloat16": "CAST_RINT CAST_FLOOR",
		"path.DataCopy.UB.UB": "false", "feature.AtomicMinMax": "true",
	}, changes)
	assert.True(t, c.BF16)
	assert.Equal(t, SetByUser, figureOf(t, c, "types.Exp").Basis)
	assert.Equal(t, "follows types.DataCopy", figureOf(t, c, "bf16").Source)
	requireRepeatable(t, c)
}

func TestChipsWithChangedSupportCompareByValue(t *testing.T) {
	without := with(t, Default(), set{"types.Exp": "-float16"})
	assert.False(t, without.Calibrated)
	assert.True(t, *without == *with(t, Default(), set{"types.Exp": "float32"}))
	again := with(t, without, set{"types.Exp": "+float16"})
	again.Calibrated = true
	assert.True(t, *again == *Default())
}

func TestEveryChangeOfSupportCanBeRepeated(t *testing.T) {
	for _, name := range []string{"a2", "310b", "310p", "910"} {
		for _, e := range supportTable {
			for _, value := range []uint32{0, e.computable} {
				c, err := lookup(t, name).With(set{e.key(): e.format(value)})
				if err == nil {
					requireRepeatable(t, c)
				}
			}
		}
	}
}

func TestBooleansAgreeWithTheSupportTable(t *testing.T) {
	assert.False(t, with(t, Default(), set{"types.DataCopy": "-bfloat16"}).BF16)
	assert.True(t, with(t, lookup(t, "310p"), set{"types.DataCopyPad": "float16", "data_copy_pad": "true"}).DataCopyPad)

	c := Default()
	c.CrossCoreFlags = false
	require.NoError(t, c.Validate())
	assert.Zero(t, c.Offers(findEntry("types.CrossCoreSetFlag")))
	c.BF16 = false
	assert.ErrorContains(t, c.Validate(), "follows types.DataCopy")
}

func TestChangesOfSupportThatAreRefused(t *testing.T) {
	for _, tt := range []struct {
		chip string
		set  set
		want string
	}{
		{"a2", set{"types.Epx": "float32"}, "the simulator has types.NAME for: Add, Sub"},
		{"a2", set{"types.Sqr": "float32"}, "did you mean Sqrt?"},
		{"a2", set{"Exp": "float32"}, "did you mean types.Exp?"},
		{"a2", set{"features.UnitFlag": "0"}, "did you mean feature.UnitFlag?"},
		{"a2", set{"types.Exp": "flaot32"}, "did you mean float32?"},
		{"a2", set{"types.Exp": ""}, "must be false, or a list out of float16, float32"},
		{"a2", set{"types.Exp": "true"}, "must be false, or a list"},
		{"a2", set{"types.Exp": "+int32"}, "cannot compute that with int32"},
		{"a2", set{"types.Exp": "false", "types.EXP": "false"}, "types.Exp is given twice"},
		{"a2", set{"cast.float16.float32": "none"}, "did you mean CAST_NONE?"},
		{"a2", set{"cast.float32.int32": "CAST_ODD"}, "cannot compute that with CAST_ODD"},
		{"a2", set{"cast.int8.int64": "CAST_NONE"}, "unknown key"},
		{"a2", set{"path.DataCopy.L0A.GM": "true"}, "unknown key"},
		{"a2", set{"path.DataCopy.UB.L1": "true"}, "architecture 2201 lacks a part"},
		{"a2", set{"feature.UnitFlag": "maybe"}, "must be true or false"},
		{"a2", set{"types.SetFlag": "false"}, "every chip has this instruction"},
		{"a2", set{"types.Fixpipe": "false"}, "no other way out of L0C"},
		{"a2", set{"types.DataCopyPad": "false", "data_copy_pad": "true"}, "follows types.DataCopyPad"},
		{"310p", set{"bf16": "true"}, "must be false on architecture 2002, since it follows types.DataCopy"},
		{"310p", set{"types.Fixpipe": "float32"}, "architecture 2002 lacks a part"},
		{"310p", set{"types.CrossCoreSetFlag": "any"}, "follows hw_cross_core_sync"},
		{"Ascend310", set{"types.Exp": "float32"}, "a chip without Ascend C"},
	} {
		_, err := lookup(t, tt.chip).With(tt.set)
		assert.ErrorContains(t, err, tt.want)
	}
}
