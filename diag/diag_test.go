package diag_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
)

func ExampleChecks() {
	checks := diag.Checks{Enable: []diag.Kind{diag.DeadStore}, Disable: []diag.Kind{diag.Leak}}
	fmt.Println(checks.Enabled(diag.RacePipes), checks.Enabled(diag.DeadStore), checks.Enabled(diag.Leak))
	// Output: true true false
}

func TestChecks(t *testing.T) {
	off := diag.Checks{Off: true, Enable: []diag.Kind{diag.RaceCores}}
	for _, k := range diag.Kinds() {
		optIn := k == diag.Uninit || k == diag.DeadStore || k == diag.Unused || k == diag.AtomicOrder
		assert.Equal(t, !optIn, diag.Checks{}.Enabled(k), k)
		assert.Equal(t, k.Fatal() || k == diag.RaceCores, off.Enabled(k), k)
	}
	assert.NoError(t, off.Validate())

	for want, checks := range map[string]diag.Checks{
		`unknown check "race"`:             {Enable: []diag.Kind{"race"}},
		`"capacity" cannot be turned off`:  {Disable: []diag.Kind{diag.Capacity}},
		`"leak" is turned both on and off`: {Enable: []diag.Kind{diag.Leak}, Disable: []diag.Kind{diag.Leak}},
	} {
		assert.ErrorContains(t, checks.Validate(), want)
	}
}

func race(file string) *diag.Finding {
	line := func(n int) diag.Frame { return diag.Frame{File: filepath.ToSlash(file), Line: n} }
	api := diag.Frame{File: "copy.go", Line: 30}
	return &diag.Finding{
		Kind: diag.RacePipes, Severity: diag.Error, Message: "RAW on t", Remedy: "set and wait V_MTE3",
		At: "kernel.go:2", Site: &diag.Site{Frame: line(2), Stack: []diag.Frame{api, line(2), line(40)}},
		Related: []diag.Related{{Message: "written here", At: "kernel.go:1", Site: &diag.Site{Frame: line(1)}}, {Message: "no line"}},
		Chip:    "Ascend910B3", Core: "aiv0", Pipe: "MTE3", Instruction: "DataCopy", Count: 80, Cores: 40,
	}
}

func TestRenderQuotesTheSource(t *testing.T) {
	file := filepath.Join(t.TempDir(), "kernel.go")
	require.NoError(t, os.WriteFile(file, []byte("\tAbs(t, t, n)\r\n\tDataCopy(y, t, n)\r\n"), 0o600))
	assert.Equal(t, `error[race-pipes]: RAW on t
  --> kernel.go:2  (Ascend910B3, aiv0, MTE3, DataCopy, 80 times on 40 cores)
      2 | DataCopy(y, t, n)
  called from kernel.go:40
  note: kernel.go:1: written here
      1 | Abs(t, t, n)
  note: no line
  fix: set and wait V_MTE3
`, race(file).Render())
}

func TestRenderDoesWithoutTheSource(t *testing.T) {
	f := race(filepath.Join(t.TempDir(), "kernel.go"))
	assert.NotContains(t, f.Render(), "|")
	assert.Equal(t, "kernel.go:2: error[race-pipes]: RAW on t", f.Error())

	stored, err := json.Marshal(f)
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "/", "a report holds no path of the host")
	var loaded diag.Finding
	require.NoError(t, json.Unmarshal(stored, &loaded))
	assert.Contains(t, loaded.Render(), "note: kernel.go:1: written here")
}

func TestRenderListsTheBuffers(t *testing.T) {
	f := diag.Finding{Kind: diag.Capacity, Severity: diag.Error, Message: "too much", Buffers: []diag.Buffer{
		{Name: "x", Position: "VECIN", Count: 2, Bytes: 32768, At: "kernel.go:3"},
		{Name: "acc", Position: "VECCALC", OffsetBytes: 65536, Count: 1, Bytes: 64, At: "kernel.go:4"},
	}}
	assert.Equal(t, `error[capacity]: too much
        x    VECIN  2 x 32768 B      at 0  kernel.go:3
      acc  VECCALC     1 x 64 B  at 65536  kernel.go:4
`, f.Render())
}

func TestTheManualHasEveryKindWithItsSeverity(t *testing.T) {
	page, err := os.ReadFile("../docs/findings.md")
	require.NoError(t, err)
	documented := map[diag.Kind]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| (\\S+) \\|.+\\|.+\\|.+\\|").FindAllStringSubmatch(string(page), -1) {
		documented[diag.Kind(row[1])] = row[2]
	}
	want := map[diag.Kind]string{}
	for _, k := range diag.Kinds() {
		assert.NotEmpty(t, k.Summary())
		switch want[k] = string(k.Severity()); {
		case k.Fatal():
			want[k] = "fatal"
		case !(diag.Checks{}).Enabled(k):
			want[k] = "opt-in"
		}
	}
	assert.Equal(t, want, documented)
}
