package chip

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// sample is a file of testdata, with pairs of old and new text replaced.
func sample(t testing.TB, name string, edits ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return strings.NewReplacer(edits...).Replace(strings.ReplaceAll(string(text), "\r\n", "\n"))
}

func save(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func open(t *testing.T, name, text string) *Chip {
	t.Helper()
	c, err := Open(save(t, name, text))
	require.NoError(t, err)
	return c
}

func TestFormat1StillOpens(t *testing.T) {
	c, err := Open("testdata/format1.toml")
	require.NoError(t, err)
	base, changes := c.Changes()
	assert.Equal(t, "WideUB", c.Name)
	assert.Empty(t, c.Products())
	assert.Equal(t, "Ascend910B3", base)
	assert.Equal(t, set{
		"ai_cores": "32", "ub_bytes": "262144", "l2_bytes": "268435456", "gm_gbps": "3200",
		"read_miss_ns": "180.5", "inf_nan": "false",
	}, changes)
}

func TestEditingTheWrittenFileIsLikeWith(t *testing.T) {
	var file strings.Builder
	require.NoError(t, Default().WriteTOML(&file))
	assert.Equal(t, Default(), open(t, "910b3.toml", file.String()))

	edited := strings.Replace(file.String(), "ub_bytes = 196608", "ub_bytes = 131072", 1)
	want := with(t, Default(), set{"ub_bytes": "131072"})
	for file, name := range map[string]string{"small.toml": "small", "Ascend910B3.TOML": "Ascend910B3-custom"} {
		want.Name = name
		assert.Equal(t, want, open(t, file, edited))
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, name := range []string{"format1.toml", "split.ini"} {
		windows := sample(t, name, "\n", "\r\n")
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		require.NoError(t, err)
		for _, text := range []string{"\ufeff" + windows, utf16, "# Latin-1 \xb5s\n" + windows} {
			assert.Equal(t, open(t, name, sample(t, name)), open(t, name, text))
		}
	}
}

func TestPlatformFileOfAKnownSoCGivesThatSoC(t *testing.T) {
	assert.Equal(t, lookup(t, "910B4"), open(t, "x.ini", sample(t, "split.ini", "\n", "\r")))
	assert.Equal(t, lookup(t, "910B4"), open(t, "x.ini", sample(t, "split.ini")))
	assert.Equal(t, lookup(t, "910B4"), open(t, "x.ini", sample(t, "split.ini", "NpuArch=2201", "")))
	assert.Equal(t, lookup(t, "310P3"), open(t, "x.ini", sample(t, "coupled.ini")))
}

func TestEditedPlatformFile(t *testing.T) {
	for _, tt := range []struct {
		file       string
		edits      []string
		name, base string
		changes    set
		calibrated bool
	}{
		{"split.ini", []string{"196608", "524288"}, "Ascend910B4-custom", "Ascend910B4", set{"ub_bytes": "524288"}, true},
		{"split.ini", []string{"=1500", "=1400"}, "Ascend910B4-custom", "Ascend910B4", set{"freq_mhz": "1400"}, false},
		{"split.ini", []string{"910B4", "910B9"}, "Ascend910B9", "Ascend910B4", set{"freq_mhz": "1500"}, false},
		{"split.ini", []string{"910B4", "910B9", "=1500", "=1650", "NpuArch=2201", ""},
			"Ascend910B9", "Ascend910B4", set{}, false},
		{"coupled.ini", []string{"ddr_rate=17", "ddr_rate=34", "=114", "=200"}, "Ascend310P3-custom", "Ascend310P3",
			set{"dram_budget_gbps": "326", "read_ub_bpc": "200", "read_l1_bpc": "200"}, false},
	} {
		c := open(t, tt.file, sample(t, tt.file, tt.edits...))
		base, changes := c.Changes()
		assert.Equal(t, []any{tt.name, tt.base, tt.changes, tt.calibrated}, []any{c.Name, base, changes, c.Calibrated})
	}
}

func TestOpenRefusesAndNamesTheFile(t *testing.T) {
	const toml, ini = "format1.toml", "split.ini"
	for _, tt := range []struct {
		file  string
		edits []string
		want  string
	}{
		{toml, []string{"format = 1", "format = 2\n[cores]"}, "format 2 and this aicoresim reads up to format 1"},
		{toml, []string{"format = 1", "format = 0"}, "format = 0: must be 1"},
		{toml, []string{`base = "a2"`, ""}, "base is missing"},
		{toml, []string{`"a2"`, `"a7"`}, `base: unknown chip "a7"`},
		{toml, []string{"ai_cores", "ai_coers"}, `unknown key "ai_coers"; did you mean ai_cores?`},
		{toml, []string{"= 32\n", "= 0\n"}, "ai_cores = 0: must be"},
		{toml, []string{"= 32\n", "=\n"}, `line 6, "ai_cores ="`},
		{toml, []string{`"256 KB"`, "256 KB"}, "needs quotes"},
		{toml, []string{"read_miss", "[timing]\nread_miss"}, `"timing" is a table or a list`},
		{ini, []string{"ub_size=196608", ""}, "[AICoreSpec] ub_size is missing"},
		{ini, []string{"196608", "1000"}, "[AICoreSpec] ub_size: ub_bytes = 1000: must be a multiple of 32"},
		{ini, []string{"196608", "196608\nub_size=1024"}, `ub_size is given twice, as "196608" and "1024"`},
		{ini, []string{"ai_core_cnt=20", ""}, "[SoCInfo] ai_core_cnt is missing"},
		{ini, []string{"ai_core_cnt=20", "ai_core_cnt=24"}, "cube_core_cnt = 20: must equal ai_core_cnt"},
		{ini, []string{"=40", "=20"}, "[SoCInfo] vector_core_cnt: aiv_cores = 20: must be twice ai_cores"},
		{ini, []string{"m_size=16", "m_size=32"}, "cube_m_size = 32: must be 16"},
		{ini, []string{"2201", "3510"}, "NpuArch = 3510: that architecture is not simulated"},
		{ini, []string{"Ascend910B", "Other", "NpuArch=2201", ""}, "NpuArch is missing"},
		{ini, []string{"[SoCInfo]", "[SoCInfo"}, "not a platform .ini"},
	} {
		path := save(t, tt.file, sample(t, tt.file, tt.edits...))
		_, err := Open(path)
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, tt.want)
	}
	_, err := Open("absent.toml")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = Open("chip.yaml")
	assert.ErrorContains(t, err, "must end in .toml or .ini")
}

func fuzzParser(f *testing.F, parse func([]byte, string) (*Chip, error), seeds ...string) {
	for _, name := range seeds {
		f.Add([]byte(sample(f, name)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if c, err := parse(text, "fuzz"); err == nil {
			requireRepeatable(t, c)
		}
	})
}

func FuzzTOML(f *testing.F) { fuzzParser(f, parseTOML, "format1.toml") }

func FuzzINI(f *testing.F) { fuzzParser(f, parseINI, "split.ini", "coupled.ini") }
