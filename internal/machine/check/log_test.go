package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
)

func line(n int) *diag.Site { return &diag.Site{Frame: diag.Frame{File: "/src/kernel.go", Line: n}} }

func TestRepeatsOfALineAreCountedAndDescribedOnce(t *testing.T) {
	log, described := check.NewLog("chip", diag.Checks{}), 0
	for _, core := range []string{"aiv3", "aiv0", "aiv3"} {
		log.Add(diag.Finding{Kind: diag.RacePipes, Site: line(7), Core: core}, func(f *diag.Finding) {
			described++
			f.Related = []diag.Related{{Site: line(5)}}
		})
	}
	assert.Equal(t, 1, described)
	assert.Equal(t, []diag.Finding{{Kind: diag.RacePipes, Severity: diag.Error, Site: line(7), At: "kernel.go:7", Chip: "chip",
		Core: "aiv3", Count: 3, Cores: 2, Related: []diag.Related{{Site: line(5), At: "kernel.go:5"}}}}, log.All())
}

func TestWhatKeepsFindingsApart(t *testing.T) {
	log := check.NewLog("chip", diag.Checks{})
	for _, f := range []diag.Finding{
		{Kind: diag.CrossFlagRange, Site: line(1), Severity: diag.Warning, Message: "warning"},
		{Kind: diag.CrossFlagRange, Site: line(1), Message: "another severity"},
		{Kind: diag.CrossFlagRange, Site: line(2), Message: "another line"},
		{Kind: diag.RaceCores, Site: line(2), Message: "another kind"},
		{Kind: diag.OutputUnwritten, Message: "no line"},
		{Kind: diag.OutputUnwritten, Message: "no line, and another text"},
	} {
		log.Add(f, nil)
	}
	var messages []string
	for _, f := range log.All() {
		messages = append(messages, f.Message)
	}
	assert.Equal(t, []string{"another severity", "another line", "another kind", "no line", "no line, and another text", "warning"}, messages)
}

func TestAKindThatIsOffCostsNoDescription(t *testing.T) {
	log := check.NewLog("chip", diag.Checks{Disable: []diag.Kind{diag.Leak}})
	log.Add(diag.Finding{Kind: diag.Leak}, func(*diag.Finding) { t.Error("it was described") })
	require.Empty(t, log.All())
	assert.False(t, log.On(diag.Leak, diag.DeadStore))
	assert.True(t, log.On(diag.Leak, diag.RacePipes))
}
