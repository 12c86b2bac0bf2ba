package launches_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

func launch(kernel string, us float64, findings ...diag.Finding) *sim.Report {
	return &sim.Report{Op: kernel, Result: sim.Result{DurationUs: us, Diagnostics: findings}}
}

func finding(kind diag.Kind, severity diag.Severity, line int) diag.Finding {
	return diag.Finding{Kind: kind, Severity: severity, Site: &diag.Site{Frame: diag.Frame{File: "k.asc", Line: line}}}
}

func TestKernelsAreRankedByTheirTotal(t *testing.T) {
	kernels := launches.ByKernel([]*sim.Report{launch("once", 5), launch("often", 3), launch("often", 4)})
	require.Len(t, kernels, 2)
	assert.Equal(t, "often", kernels[0].Name)
	assert.Equal(t, 7.0, kernels[0].TotalUs)
	assert.Len(t, kernels[0].Launches, 2)
}

func TestAFaultOfManyLaunchesAppearsOnce(t *testing.T) {
	warning, race, other := finding("w", diag.Warning, 1), finding("race", diag.Error, 2), finding("race", diag.Error, 3)
	outcome := &cxx.Outcome{
		Launches:    []*sim.Report{launch("a", 1, warning), launch("b", 1, race), launch("b", 1, race, other), launch("b", 1, race)},
		Diagnostics: []diag.Finding{finding("host", diag.Error, 9)},
	}
	var lines []int
	found := launches.Findings(outcome)
	for _, f := range found {
		lines = append(lines, f.Site.Line)
	}
	require.Equal(t, []int{2, 3, 9, 1}, lines)
	assert.Equal(t, []diag.Related{{Message: "in launch 2, of b, and in 2 later launches"}}, found[0].Related)
	assert.Empty(t, outcome.Launches[1].Diagnostics[0].Related, "the report stays as it was")
}

func TestAnErrorIsNotHiddenByAnEarlierWarningOfItsLine(t *testing.T) {
	found := launches.Findings(&cxx.Outcome{Launches: []*sim.Report{
		launch("a", 1, finding("k", diag.Warning, 1)), launch("a", 1, finding("k", diag.Error, 1)),
	}})
	require.Len(t, found, 1)
	assert.Equal(t, diag.Error, found[0].Severity)
	assert.Equal(t, "in launch 2, of a", found[0].Related[0].Message)
}

func TestTheFirstFailureOutranksTheLongest(t *testing.T) {
	short, long, failed := launch("a", 1), launch("a", 2), launch("a", 0.5, finding("race", diag.Error, 1))
	assert.True(t, launches.Outranks(short, nil))
	assert.True(t, launches.Outranks(long, short))
	assert.False(t, launches.Outranks(short, short))
	assert.True(t, launches.Outranks(failed, long))
	assert.False(t, launches.Outranks(long, failed))
}

func TestAChoiceOfATemplateAllowsItsInstances(t *testing.T) {
	var c launches.Choice
	assert.True(t, c.Allows(7, "any"))
	require.NoError(t, c.Set("add"))
	assert.True(t, c.Allows(1, "add<half>"))
	assert.False(t, c.Allows(1, "add_relu"))
}
