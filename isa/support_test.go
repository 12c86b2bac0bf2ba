package isa

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestFeaturesAreInTheOrderOfTheirEntries(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "support_feature.go", nil, 0)
	require.NoError(t, err)
	var constants, entries []string
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				constants = append(constants, spec.(*ast.ValueSpec).Names[0].Name)
			}
		}
	}
	for _, entry := range features {
		entries = append(entries, entry.Name)
	}
	assert.Equal(t, constants, entries)
}

func TestEveryEntryOfTypesIsRead(t *testing.T) {
	read := slices.Concat(opTypes[:], nd2nzSequenceTypes[:], []*chip.Entry{atomicTypes})
	for i, entry := range typesEntries {
		assert.True(t, slices.Contains(read, &typesEntries[i]), "no instruction is named %s", entry.Name)
	}
}

func TestChipsNameEachRoundingModeAsItIsNamedHere(t *testing.T) {
	for mode := range CastOdd + 1 {
		c, err := chip.Default().With(map[string]string{"cast.float32.float16": mode.String()})
		require.NoError(t, err)
		for asked := range CastOdd + 1 {
			assert.Equal(t, asked == mode, SupportsCast(c, tensor.Float16, tensor.Float32, asked))
		}
	}
}

func TestAChangedChipIsAskedAndNotItsArchitecture(t *testing.T) {
	c, err := chip.Default().With(map[string]string{
		"types.Exp": "-float16", "feature.MaskedCompare": "true", "path.DataCopy.UB.UB": "false",
	})
	require.NoError(t, err)
	assert.False(t, Supports(c, Exp, tensor.Float16))
	assert.True(t, Supports(c, Exp, tensor.Float32))
	assert.True(t, Has(c, MaskedCompare))
	assert.False(t, findRoute(DataCopy, UB, UB).openOn(c))
	assert.True(t, Supports(chip.Default(), Exp, tensor.Float16))
}
