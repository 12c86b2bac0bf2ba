package num

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTypeHasACompleteRow(t *testing.T) {
	for typ := Type(1); typ < NumTypes; typ++ {
		row := typ.Row()
		if row.Bits < 8 {
			continue // no file holds it
		}
		for column, cell := range map[string]any{
			"Name": row.Name, "Aliases": row.Aliases, "NPY": row.NPY, "Safetensors": row.Safetensors,
			"Bits": row.Bits, "Max": row.Max, "kind": row.kind,
		} {
			require.NotZero(t, cell, "type %d lacks %s", typ, column)
		}
		for _, name := range append([]string{row.Name}, row.Aliases...) {
			parsed, _ := ParseType(name)
			assert.Equal(t, typ, parsed, "the name %q", name)
		}
		first, _ := FindType(func(r Row) bool { return r.NPY == row.NPY || r.Safetensors == row.Safetensors })
		assert.Equal(t, typ, first, "%s shares a file spelling", row.Name)
	}
}

func TestRangesFollowFromTheFormats(t *testing.T) {
	for typ := Type(1); typ < NumTypes; typ++ {
		row := typ.Row()
		var lowest, highest float64
		switch row.kind {
		case float:
			require.Equal(t, row.Bits, 1+row.format.expBits+row.format.fracBits, row.Name)
			var largest [8]byte
			storeBits(typ, largest[:], row.format.inf()-1)
			highest = LoadFloat(typ, largest[:])
			lowest = -highest
		case signed:
			lowest, highest = -float64(maxInt(typ)+1), float64(maxInt(typ))
		case unsigned:
			highest = float64(maxInt(typ))
		}
		assert.Equal(t, []float64{lowest, highest}, []float64{row.Min, row.Max}, row.Name)
	}
}

func TestTypeNames(t *testing.T) {
	assert.Equal(t, "float16, bfloat16, float32, float64, int8 to int64 or uint8 to uint64", TypeNames())
}
