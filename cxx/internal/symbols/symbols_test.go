package symbols

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/tooltest"
)

// run builds and runs testdata/program.cpp. It returns the lists of addresses that it printed, by their label.
func run(t *testing.T, debugFlag string) (*Table, map[string][][]uint64) {
	t.Helper()
	compiler := tooltest.NeedCompiler(t)
	include, err := filepath.Abs("testdata/include")
	require.NoError(t, err)
	executable := filepath.Join(t.TempDir(), "program")
	arguments := append(compiler[1:], "-std=c++20", "-O0", debugFlag, "-fno-omit-frame-pointer", "-no-pie",
		"-I", include, "testdata/program.cpp", "-o", executable)
	output, err := exec.CommandContext(t.Context(), compiler[0], arguments...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	output, err = exec.CommandContext(t.Context(), executable).Output()
	require.NoError(t, err)

	printed := map[string][][]uint64{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		var addresses []uint64
		for _, word := range words[1:] {
			address, err := strconv.ParseUint(word, 0, 64)
			require.NoError(t, err)
			addresses = append(addresses, address)
		}
		printed[words[0]] = append(printed[words[0]], addresses)
	}
	table, err := Open(executable, include)
	require.NoError(t, err)
	return table, printed
}

// marked is the frame of the line of testdata/program.cpp that ends in a comment.
func marked(t *testing.T, function, comment string) diag.Frame {
	t.Helper()
	file, err := filepath.Abs("testdata/program.cpp")
	require.NoError(t, err)
	source, err := os.ReadFile(file)
	require.NoError(t, err)
	before, _, found := strings.Cut(string(source), "// "+comment+"\n")
	require.True(t, found)
	return diag.Frame{Function: function, File: file, Line: 1 + strings.Count(before, "\n")}
}

func TestAddressesBecomeSource(t *testing.T) {
	for _, debugFlag := range []string{"-gdwarf-4", "-gdwarf-5"} {
		t.Run(debugFlag, func(t *testing.T) {
			t.Parallel()
			table, printed := run(t, debugFlag)

			site := table.Site(printed["kernel"][0])
			require.Equal(t, marked(t, "KernelAdd::CopyIn", "copy"), site.Frame)
			assert.Equal(t, "AscendC::Add", site.Stack[0].Function)
			assert.Equal(t, []diag.Frame{
				site.Frame, marked(t, "KernelAdd::Process", "process"), marked(t, "add_custom", "entry"),
			}, site.Stack[1:])
			assert.Same(t, site, table.Site(printed["kernel"][1]), "launched from another line")

			assert.Equal(t, []diag.Frame{marked(t, "Callback", "callback"), marked(t, "main", "invoke")},
				table.Site(printed["callback"][0]).Stack[1:], "without the standard library and libc")
			assert.Equal(t, &diag.Site{}, table.Site([]uint64{0, 1 << 60}))

			reached := table.Reaches(printed["entry"][0][0] + 1)
			assert.Contains(t, reached, "_ZN9aicoresim10PrintStackEPKc")
			assert.Contains(t, strings.Join(reached, " "), "Process")
			assert.NotContains(t, strings.Join(reached, " "), "Callback")
			assert.Empty(t, table.Reaches(0))
		})
	}
}

func TestCallsOfArm64(t *testing.T) {
	// nop; bl .+8; bl .-8
	c := &code{machine: elf.EM_AARCH64, start: 0x1000, text: []byte{
		0x1f, 0x20, 0x03, 0xd5, 0x02, 0x00, 0x00, 0x94, 0xfe, 0xff, 0xff, 0x97,
	}}
	assert.Equal(t, []uint64{0x100c, 0x1000}, slices.Collect(c.targets(&function{start: 0x1000, end: 0x100c})))
}

func TestOpenRefusesWhatIsNoExecutable(t *testing.T) {
	_, err := Open("testdata/program.cpp", "testdata/include")
	assert.ErrorContains(t, err, "not an ELF executable")
}

// siteIn writes source to a file, and returns the site of its line that has an @.
func siteIn(t *testing.T, source string) *diag.Site {
	t.Helper()
	before, after, _ := strings.Cut(source, "@")
	file := filepath.Join(t.TempDir(), "kernel.asc")
	require.NoError(t, os.WriteFile(file, []byte(before+after), 0o600))
	return &diag.Site{Frame: diag.Frame{File: file, Line: 1 + strings.Count(before, "\n")}}
}

func TestArgument(t *testing.T) {
	table := &Table{sources: map[string][]statement{}}
	for source, want := range map[string]string{
		"@pipe.Call(this->inQueueX, 2, n);":                     "inQueueX",
		"@CHECK(Call((void **)&xDevice, n));":                   "xDevice",
		"@Call(reinterpret_cast<void **>(&(xDevice)), n);":      "xDevice",
		"@pipe->Call<Queue<A, 2>>(queues[i], 2);":               "queues",
		"@Call(pointers + i, n);":                               "pointers",
		"Call(a);\r\n@Call( // 输入\r\n  b,\r\n  2);\r\nCall(c);": "b",
		"Call(a);\nCall(b,\n  @2);":                             "b",
		"#define F(x) \\\n Call(x)\n@Call(a); /* Call(b); */":   "a",
		"for (int i = 0; i < 2; i++) @Call(a, \"; Call(b) \");": "a",
		"@Call(a, 1); Call(b, 1);":                              "",
		"Call(a);\n@ALLOCATE(b);":                               "",
	} {
		assert.Equal(t, want, table.Argument(siteIn(t, source), "Call"), source)
	}
	assert.Empty(t, table.Argument(nil, "Call"))
	assert.Empty(t, table.Argument(&diag.Site{}, "Call"))
}

func TestAssigned(t *testing.T) {
	table := &Table{sources: map[string][]statement{}}
	for source, want := range map[string]string{
		"@LocalTensor<half> x(TPosition::VECIN, 0, 64);":       "x",
		"@AscendC::LocalTensor<half> x{position, 0, 64};":      "x",
		"@auto x = alloc.Alloc<half, 64>();":                   "x",
		"LocalTensor<half> x =\n  @alloc.Alloc<half>(n == 1);": "x",
		"@this->tiles[i] = LocalTensor<half>(position, 0, 8);": "tiles",
		"if (a < b) @x = Make(); ":                             "x",
		"@Use(LocalTensor<half>(position, 0, 8));":             "",
		"@pipe->Use<half>(a);":                                 "",
		"@return Make(a);":                                     "",
	} {
		assert.Equal(t, want, table.Assigned(siteIn(t, source)), source)
	}
}
