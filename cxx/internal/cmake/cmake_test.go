package cmake

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a [b]")
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]bool{
		"ON": true, "0": false, "N2": true, "UNSET": false, `"N2"`: false, "NOT OFF_VALUE": true, "DEFINED OFF_VALUE": true,
		`N2 STREQUAL "2"`: true, `"N2" STREQUAL "2"`: false, `${N2} EQUAL 2`: true, "N2 LESS_EQUAL 1": false,
		"N2 GREATER 1": true, `NOT N2 MATCHES "^[1-2]$"`: false, "b IN_LIST LIST": true, "1 OR 0 AND 0": true,
		"(1 OR 0) AND 0": false, "NOT (0 OR 0) AND NOT 0": true, "EXISTS ${CMAKE_SOURCE_DIR}": true, "": false,
	} {
		dir := write(t, map[string]string{FileName: "set(N2 2)\nset(OFF_VALUE off)\nset(LIST a b)\n" +
			"IF (" + condition + ")\nset(R yes)\nelse()\nset(R no)\nendif()"})
		p, err := Read(dir, nil)
		require.NoError(t, err)
		assert.Equal(t, want, p.Variables["R"] == "yes", condition)
	}
}

func TestAVariableFromAPattern(t *testing.T) {
	p, err := Read(write(t, map[string]string{FileName: `string(REGEX MATCH "([0-9]+)" ARCH "dav-2201")`}), nil)
	require.NoError(t, err)
	assert.Equal(t, "2201", p.Variables["ARCH"])
}

func TestSourcesWithTheirSettings(t *testing.T) {
	dir := write(t, map[string]string{
		FileName: "\uFEFF# 注释 (\r\n" + `
			set(N "1" CACHE STRING "a (number)")
			set(MODE npu CACHE STRING "")
			option(FAST "" OFF)
			#[[ add_executable(old old.cpp)
			]]
			include(cmake/${MODE}.cmake)
			include(/toolkit/ascendc.cmake)
			function(define name)
				add_definitions(-D${name}=${N})
			endfunction()
			foreach(name A B)
				define(${name})
			endforeach()
			add_subdirectory(lib)
			add_library(unused unused.cpp)
			add_executable(demo main.cpp)
			target_link_libraries(demo PRIVATE m kernels_${MODE} $<$<STREQUAL:${MODE},cpu>:unused> lib)
			target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-O2 -DOPTION> $<$<BOOL:${FAST}>:-DFAST>)`,
		"cmake/npu.cmake": `file(GLOB FILES ${CMAKE_CURRENT_SOURCE_DIR}/k*.cpp)
			list(FILTER FILES EXCLUDE REGEX "old[.]cpp")
			ascendc_library(kernels_npu SHARED ${FILES})
			ascendc_compile_definitions(kernels_npu PRIVATE -DDEVICE)`,
		"lib/" + FileName: "add_library(lib STATIC lib.cpp)\ntarget_include_directories(lib PUBLIC inc)",
		"k.cpp":           "", "k_old.cpp": "",
	})
	p, err := Read(dir, map[string]string{"N": "2"})
	require.NoError(t, err)
	inc := []string{filepath.Join(dir, "lib", "inc")}
	assert.Equal(t, []Executable{{"demo", []Source{
		{filepath.Join(dir, "main.cpp"), []string{"A=2", "B=2", "OPTION"}, inc},
		{filepath.Join(dir, "k.cpp"), []string{"A=2", "B=2", "DEVICE"}, nil},
		{filepath.Join(dir, "lib", "lib.cpp"), []string{"A=2", "B=2"}, inc},
	}}}, p.Executables)
	assert.Equal(t, map[string]string{"N": "1", "MODE": "npu", "FAST": "OFF"}, p.Options)
}

func TestOnlySettingsAreRefused(t *testing.T) {
	dir := write(t, map[string]string{FileName: `if(N)
			if(NOT EXISTS ${ROOT})
				message(FATAL_ERROR "install the toolkit")
			endif()
		endif()
		if(N EQUAL 1)
		else()
			message(FATAL_ERROR "N must be 1, " "not '${N}'")
		endif()
		add_definitions(-DN=${N} --toolkit-root=${ROOT})`})
	_, err := Read(dir, map[string]string{"N": "1"})
	require.NoError(t, err)
	_, err = Read(dir, nil)
	assert.Equal(t, &Refusal{filepath.Join(dir, FileName), 8, "N must be 1, not ''"}, err)
}

func TestMalformedFilesEnd(t *testing.T) {
	for _, text := range []string{
		"include(CMakeLists.txt)", "add_subdirectory(.)", "macro(m)\nm()\nm()\nendmacro()\nm()", "if(", ")(", `set("`,
		"if(()\nendif()", "if(NOT)", "foreach()", "function()", "set(A ${A)", "list(APPEND)", "file(GLOB)", "option(A)",
		"add_definitions($<IF:1> $< -D)", "set(A PARENT_SCOPE)", "()",
	} {
		p, err := Read(write(t, map[string]string{FileName: text}), nil)
		require.NoError(t, err, text)
		assert.Empty(t, p.Executables, text)
	}
}
