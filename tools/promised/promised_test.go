package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../"

func TestWhatIsShownIsPromised(t *testing.T) {
	promised, err := readList(root + listPath)
	require.NoError(t, err)
	shown, err := shownNames(root)
	require.NoError(t, err)
	assert.Empty(t, promised.missing(shown), "go run ./tools/promised add puts them on the list")

	// One from a page, one without its package, one from the starter, a field's type, and a constant of a type.
	assert.Subset(t, shown, []string{"traces.WriteHTML", "tensor.MaxRank", "cli.Main", "traces.Advice", "tensor.Uint64"})
	assert.Equal(t, []string{"cli.Main"}, parseList("sim.*").missing([]string{"cli.Main", "sim.Job"}))
}

func TestOnlyChangesToPromisedNamesAreBreaks(t *testing.T) {
	promised := parseList("aicoresim.Source\nascendc.*\n!ascendc.Hook\nisa.*\nsim.Device\n!sim.Device.Raw\nsim.Version")
	packages, err := loadPackages(root)
	require.NoError(t, err)
	for complaint, want := range map[string]bool{
		"- Source: removed":                                  true,
		"- ./sim.Device: removed":                            true,
		"- ./sim.Device.Log: changed from int to string":     true,
		"- ./sim.(*Device).Launch: removed":                  true,
		"- ./sim.(*Device).Raw: removed":                     false,
		"- ./sim.DeviceList: removed":                        false,
		"- ./sim.base.Name, method set of Device: removed":   true,
		"- ./sim.Version: value changed from 1 to 2":         false,
		"- ./sim.Version: removed":                           true,
		"- ./ascendc.(*TQue[T]).EnQue: removed":              true,
		"- ./ascendc.Hook: removed":                          false,
		"- ./isa.Add: value changed from 1 to 2":             false,
		"- ./isa.Add: removed":                               true,
		"- ./isa.MTE2: value changed from 1 to 2":            true,
		"- package " + module + "/sim: removed":              true,
		"- package " + module + "/sim/other: removed":        false,
		"a line in a form that apidiff did not use to write": true,
	} {
		assert.Equal(t, want, len(breaks(complaint, promised, packages)) == 1, complaint)
	}
}
