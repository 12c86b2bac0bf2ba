package cli_test

import (
	"bufio"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestNoOutputHoldsAPathOfTheHost(t *testing.T) {
	module, err := filepath.Abs("..")
	require.NoError(t, err)
	inScratch(t)
	here, err := os.Getwd()
	require.NoError(t, err)
	elsewhere := t.TempDir()
	x, y, chip := filepath.Join(here, "data", "x.npy"), filepath.Join(elsewhere, "y.npy"), filepath.Join(elsewhere, "my.toml")
	require.NoError(t, os.Mkdir("data", 0o777))
	save(t, x, counting(tensor.Float16, 1, 1))
	save(t, y, counting(tensor.Float16, 2, 2))
	write(t, chip, command("chips a2 --toml").stdout)
	call := []string{"--input=x=" + x, "--expect=y=" + y, "--chip=" + chip, tuneQuirk(quirkLeak)}

	run := command("run scale --json --explain --trace t.json --html p.html --pprof p.gz --msprof . --output y=y.safetensors", call...).exits(t, 0)
	assert.Equal(t, filepath.Join("data", "x.npy"), decode[sim.Report](t, run).Call.Inputs["x"].File)
	command("sweep scale --tune tile=16,65536 --save s.json --csv s.csv --html s.html --checkpoint s.jsonl", call...).exits(t, 0)
	unzipped, err := gzip.NewReader(strings.NewReader(read(t, "p.gz")))
	require.NoError(t, err)
	samples, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	texts := map[string]string{"the report": run.stdout, "the profile": string(samples)}
	for _, name := range filesHere(t) {
		if name != "data" {
			texts[name] = read(t, name)
		}
	}
	require.Len(t, texts, 13)
	for name, text := range texts {
		for _, folder := range []string{module, filepath.Dir(here), filepath.Dir(elsewhere)} {
			assert.False(t, strings.Contains(text, filepath.ToSlash(folder)), "%s holds %s", name, folder)
		}
	}
	assert.Contains(t, texts["trace.json"], `"cli/operators_test.go:`)

	// pprof -list looks for a relative name in the current folder.
	parsed, err := profile.ParseData(samples)
	require.NoError(t, err)
	require.NotEmpty(t, parsed.Function)
	for _, f := range parsed.Function {
		if !strings.HasPrefix(f.Name, "pipe ") {
			assert.FileExists(t, filepath.Join(module, f.Filename))
		}
	}
}

func TestKilledRunLeavesNoFileForGood(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file counts as abandoned only after a minute there")
	}
	cmd := exec.Command(testProgram(t), "run", "scale", "--output=y=y.npy", "--html=p.html", "--log-level=info",
		tuneQuirk(quirkEndless))
	inScratch(t)
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(log).ReadString('\n') // outputs are opened before the first line is logged
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())

	command("run scale --trace t.json").exits(t, 0)
	assert.Equal(t, []string{"t.json"}, filesHere(t))
}
