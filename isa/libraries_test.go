package isa

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
)

// The table is the last section of its page.
func TestLibraryTableIsUpToDate(t *testing.T) {
	const path, title = "../docs/libraries.md", "Which chip has which call"
	var m markdown
	m.table(title, "Call", "Result")
	for _, entry := range chip.Entries("library") {
		m.byArch(func(c *chip.Chip) string { return typeList(typesOn(c, &entry)) }, entry.Name, entry.Meaning)
	}
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	prose, _, _ := strings.Cut(string(stored), "\n## "+title)
	if *update {
		stored = []byte(prose + m.String())
		require.NoError(t, os.WriteFile(path, stored, 0o644))
	}
	assert.Equal(t, prose+m.String(), string(stored), "run go test ./isa -update")
}
