package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli"
	"github.com/aicoresim/aicoresim/sim"
)

// asProgram makes the test binary a program with the test operators, for tests that need processes.
const asProgram = "AICORESIM_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main(scale(), rescale())
	}
	m.Run()
}

func testProgram(t *testing.T) string {
	program, err := os.Executable()
	require.NoError(t, err)
	t.Setenv(asProgram, "1")
	if errors.Is(exec.Command(program, "--version").Run(), syscall.ENOEXEC) {
		t.Skip("the test binary cannot start itself, as under an emulator")
	}
	return program
}

type outcome struct {
	status         int
	stdout, stderr string
}

func runIn(ctx context.Context, operators []*sim.Operator, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := cli.Run(ctx, args, &stdout, &stderr, operators...)
	return outcome{status, stdout.String(), stderr.String()}
}

// command runs a line, split at its spaces, and then more arguments as they are.
func command(line string, more ...string) outcome {
	return runIn(context.Background(), []*sim.Operator{scale(), rescale()}, append(strings.Fields(line), more...)...)
}

func (o outcome) exits(t *testing.T, status int) outcome {
	t.Helper()
	require.Equal(t, status, o.status, "stdout: %s\nstderr: %s", o.stdout, o.stderr)
	return o
}

// rejects expects one line that has the words, and nothing else.
func (o outcome) rejects(t *testing.T, words string) {
	t.Helper()
	assert.Equal(t, 2, o.status, o.stdout)
	assert.Empty(t, o.stdout)
	assert.Contains(t, o.stderr, words)
	assert.Equal(t, 1, strings.Count(o.stderr, "\n"), o.stderr)
}

func decode[T any](t *testing.T, o outcome) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &value), o.stderr)
	return value
}

// inScratch moves the test to an empty folder, and gives it a cache folder of its own, which it returns.
func inScratch(t *testing.T) (cache string) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	return cache
}

func filesHere(t *testing.T) (names []string) {
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func TestBadCommandLineGetsOneLine(t *testing.T) {
	inScratch(t)
	for line, words := range map[string]string{
		"rnu scale":                                   `unknown command "rnu"`,
		"run":                                         "scale, rescale",
		"run shift":                                   `no operator "shift"`,
		"run scale twice":                             `"twice"`,
		"run scale --colour":                          "--colour",
		"run scale --chip 999":                        "999",
		"run scale --chip absent.toml":                "absent.toml",
		"run scale --set ub_byte=1":                   "ub_byte",
		"run scale --set ub_bytes=33":                 "ub_bytes",
		"run scale --cores 0":                         "--cores",
		"run scale --cores 1,2":                       `"1,2"`,
		"run scale --dtype float9":                    "float9",
		"run scale --dtype z=fp16":                    `"z"`,
		"run scale --shape 4x4":                       "NAME=AxB",
		"run scale --shape z=4":                       `no input "z"`,
		"run scale --shape x=1x16,8x16":               "list of shapes",
		"run scale --shape x=-16":                     "--shape x",
		"run scale --shape x=4 --shape x=8":           `already "4"`,
		"run scale --shape x=99999999999x99999999999": "--shape x",
		"run scale --shape x=99999999x1024":           "GM",
		"run scale --shape x=16 --omit x":             "--omit",
		"run scale --values x=1,a":                    "--values x",
		"run scale --values x=1,2 --shape x=3":        "--values x",
		"run scale --values x=1 --input x=a.npy":      "both",
		"run scale --input x=absent.npy":              "absent.npy",
		"run scale --input x=":                        "empty",
		"run scale --input x=raw.bin":                 "--shape x=",
		"run scale --omit z":                          `"z"`,
		"run scale --attr factor=big":                 `"big"`,
		"run scale --attr size=1":                     `"size"`,
		"run scale --tune tile=1":                     "16 to 1048576",
		"run scale --tune tiles=64":                   `no tuning "tiles"`,
		"run scale --l2 hot":                          `"hot"`,
		"run scale --rtol -1":                         "--rtol",
		"run scale --atol nan":                        "--atol",
		"run scale --enable races":                    "races",
		"run scale --disable capacity":                "capacity",
		"run scale --max-instructions 0":              "--max-instructions",
		"run scale --log-level loud":                  `"loud"`,
		"run scale --output y=y.txt":                  "y.txt",
		"run scale --output x=x.npy":                  `no output "x"`,
		"run scale --output y=absent/y.npy":           "absent/y.npy",
		"run scale --print z":                         `"z"`,
		"run scale --timing-only --print y":           "--timing-only",
		"run scale --timing-only --verify":            "timing-only",
		"run scale --trace a --html a":                "two outputs",
		"run scale --trace=":                          "empty",
		"run scale --trace-cores 1":                   "need --trace",
		"run scale --trace a --trace-window 9:3":      "FROM:TO",
		"run scale --trace a --trace-events 0":        "--trace-events",
		"run scale --msprof a/b --html absent/a":      "absent/a",
		"sweep scale --tune tile=64,,128":             `not ""`,
		"sweep scale --cores 1,x":                     `"x"`,
		"sweep scale --set ub_bytes=262144,33":        "ub_bytes",
		"sweep scale --shard 3/2":                     "I/N",
		"sweep scale --shard 0/2":                     "I/N",
		"sweep scale --jobs -1":                       "--jobs",
		"sweep scale --top -1":                        "--top",
		"sweep scale --omit z --cores 1,2":            `"z"`,
		"sweep scale --save a --checkpoint a":         "two outputs",
		"merge absent.json":                           "absent.json",
		"diff a.json":                                 "two reports",
		"diff a.json b.json --threshold x":            "--threshold",
		"ops shift":                                   `"shift"`,
		"chips --toml":                                "name",
		"limits scale --chip a2,999":                  "999",
	} {
		t.Run(line, func(t *testing.T) { command(line).rejects(t, words) })
	}
	assert.Empty(t, filesHere(t))
}

func TestEveryCommandHasExamples(t *testing.T) {
	assert.Contains(t, command("--version").exits(t, 0).stdout, sim.Version)
	for line := range strings.Lines(command("__completeNoDesc", "").stdout) {
		if name := strings.TrimSpace(line); name != "help" && !strings.HasPrefix(name, ":") {
			assert.Contains(t, command(name+" --help").exits(t, 0).stdout, "Examples:\n  aicoresim "+name)
		}
	}
}

func TestExamplesOfRunAndSweepWork(t *testing.T) {
	inScratch(t)
	command("run scale --output y=in.npy").exits(t, 0)
	ran := 0
	for _, name := range []string{"run", "sweep", "limits", "ops"} {
		_, examples, _ := strings.Cut(command(name+" --help").stdout, "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		for line := range strings.Lines(examples) {
			command(strings.TrimPrefix(line, "  aicoresim ")).exits(t, 0)
			ran++
		}
	}
	assert.GreaterOrEqual(t, ran, 10)
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"run re":                      "rescale",
		"chips Ascend310P":            "Ascend310P3",
		"run scale --chip 300i-p":     "300i-pro",
		"sweep scale --chip a2,310":   "a2,310p",
		"run scale --tune t":          "tile=",
		"run rescale --shape w":       "wide=",
		"run scale --attr f":          "factor=",
		"run scale --set ub_b":        "ub_bytes=",
		"run scale --disable race-pi": "race-pipes",
		"run scale --l2 w":            "warm",
	} {
		assert.Contains(t, strings.Split(command("__completeNoDesc "+line).stdout, "\n"), want, line)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputDoesNotPass(t *testing.T) {
	var stderr bytes.Buffer
	assert.Equal(t, 2, cli.Run(t.Context(), []string{"run", "scale"}, fullDisk{}, &stderr, scale()))
	assert.Contains(t, stderr.String(), "no space left")
}

func TestClosedPipeCostsNoFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGPIPE")
	}
	cmd := exec.Command(testProgram(t), "run", "scale", "--output", "y=y.npy")
	inScratch(t)
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	cmd.Stdout = w
	require.NoError(t, errors.Join(cmd.Run(), w.Close()))
	assert.Equal(t, []string{"y.npy"}, filesHere(t))
}

func TestManualHasEveryFlag(t *testing.T) {
	manual := read(t, "../docs/cli.md") + read(t, "../docs/sweeps.md")
	for _, name := range []string{"run", "sweep", "merge", "diff", "limits", "ops", "chips"} {
		for _, flag := range regexp.MustCompile(`--[a-z2-]+`).FindAllString(command(name+" --help").stdout, -1) {
			assert.Regexp(t, "`"+flag+"[` ]", manual, name)
		}
	}
}
