package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
)

type files = map[string]string

// find returns the sources of the program among some files, following what each needs as the build does.
func find(t *testing.T, texts files, paths []string, defines ...string) ([]Source, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range texts {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	p, err := Find(paths, Settings{Defines: defines, Chip: chip.Default()})
	if err != nil {
		return nil, err
	}
	var all []Source
	var outlines []rewrite.Outline
	for more := p.Sources; more != nil && err == nil; more, err = p.Providers(outlines) {
		for _, s := range more {
			s.Path = filepath.ToSlash(Shorten(s.Path))
			all, outlines = append(all, s), append(outlines, rewrite.OutlineOf(texts[s.Path]))
		}
	}
	return all, err
}

const callsRun = "void run(); int main() { run(); }"

func TestAFolderGivesWhatMainNeeds(t *testing.T) {
	sources, err := find(t, files{
		"main.cpp":           callsRun,
		"src/kernel.cpp":     "#include \"part.cpp\"\nnamespace n { void help(); } void run() { n::help(); }",
		"src/part.cpp":       "#if 0\nvoid run() {}\n#endif",
		"src/help.cc":        "void n::help() {}",
		"variant.cpp":        "static void run() {} void run2() {} /* int main() {} */",
		"dump.cpp":           "# 1 \"main.cpp\"\n" + callsRun,
		"build/main.cpp":     callsRun,
		"old/CMakeCache.txt": "",
		"old/main.cpp":       callsRun,
	}, []string{"."})
	require.NoError(t, err)
	var paths []string
	for _, s := range sources {
		paths = append(paths, s.Path)
	}
	assert.Equal(t, []string{"main.cpp", "src/kernel.cpp", "src/help.cc"}, paths)
}

func TestTheUsersDefinesWin(t *testing.T) {
	sources, err := find(t, files{"a.asc": "", "CMakeLists.txt": `
		set(CASE 1 CACHE STRING "")
		option(FAST "" ON)
		add_executable(demo a.asc generated.cpp)
		target_compile_definitions(demo PRIVATE SCENARIO=${CASE} SIZE=8 ARCH=${CMAKE_ASC_ARCHITECTURES} $<$<BOOL:${FAST}>:FAST>)`,
	}, []string{"."}, "CASE=2", "FAST=OFF", "SIZE=16", "EXTRA")
	require.NoError(t, err)
	require.Len(t, sources, 1)
	assert.Equal(t, []string{"SCENARIO=2", "ARCH=dav-2201", "SIZE=16", "EXTRA"}, sources[0].Defines)
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		texts files
		paths []string
	}{
		"holds 2 programs; name the files of one. These have a main function:\n  a.cpp\n  'b c.asc'": {
			files{"a.cpp": callsRun, "b c.asc": callsRun}, []string{"."}},
		"2 sources define run; name the files of the program, with main.cpp and one of these:\n  v1.cpp\n  v2.cpp": {
			files{"main.cpp": callsRun, "v1.cpp": "void run() {}", "v2.cpp": "void run() {}"}, []string{"."}},
		"has 2 programs; name the files of one:\n  a: -D N=1 a.cpp\n  b: -D N=1 b.cpp": {files{"a.cpp": "", "b.cpp": "",
			"CMakeLists.txt": "add_definitions(-DN=1)\nadd_executable(a a.cpp)\nadd_executable(b b.cpp)"}, []string{"."}},
		"CMakeLists.txt builds this program for dav-3510 only": {
			files{"CMakeLists.txt": `set(CMAKE_ASC_ARCHITECTURES dav-3510 CACHE STRING "")`}, []string{"."}},
		"has a main function; a program needs one": {files{"k.cpp": "void run() {}"}, []string{"."}},
		"has no source files":                      {files{"notes.txt": ""}, []string{"."}},
		"a.py is not Ascend C or C++ source":       {files{"a.py": ""}, []string{"a.py"}},
		"a.h is a header":                          {files{"a.h": ""}, []string{"a.h"}},
		". is a folder: name either":               {files{"a.cpp": ""}, []string{"a.cpp", "."}},
		"gone.asc: ":                               {nil, []string{"gone.asc"}},
	} {
		_, err := find(t, c.texts, c.paths)
		assert.ErrorContains(t, err, want)
	}
	_, err := find(t, nil, []string{"."}, "=1")
	assert.ErrorContains(t, err, "expected NAME or NAME=VALUE")
	_, err = find(t, nil, []string{"."}, "CMAKE_ASC_ARCHITECTURES=dav-2002")
	assert.ErrorContains(t, err, "--chip sets the architecture")
}
