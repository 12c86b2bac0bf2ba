// Package tutorial follows docs/tutorial.md and docs/cpp.md word for word, in an empty folder, and the README too.
//
// A go block is the file that the line before it names, and a diff block changes that file. In a console block, each
// "$" line is run, and the lines below it must be among those that it prints, in order. Times may differ; go test
// -update brings them up to date.
package tutorial

import (
	"cmp"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim"
	"github.com/aicoresim/aicoresim/internal/tooltest"
)

var (
	update = flag.Bool("update", false, "rewrite the times in the pages")

	block    = regexp.MustCompile("(?s)(?:`([\\w.]+)`:\n\n)?```(\\w*)\n(.*?)```")
	timed    = regexp.MustCompile(`\d( us|%|s$)`)
	figures  = regexp.MustCompile(`\s[\d█·].*`)
	number   = regexp.MustCompile(`[\d.]+`)
	passedIn = regexp.MustCompile(`(?m)^PASS .*: ([\d.]+) us`)
)

func TestFollowingTheTutorialWorks(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the simulator afresh")
	}
	r := newReader(t)
	timesUs := passingTimesUs(t, r.followPage("docs/tutorial.md"))
	require.Len(t, timesUs, 3, "with barriers, with queues, and tuned")
	assert.IsDecreasing(t, timesUs)
	assert.FileExists(t, filepath.Join(r.dir, "silu.html"))
}

func TestFollowingThePageOnAscendCWorks(t *testing.T) {
	tooltest.NeedCompiler(t)
	r := newReader(t)
	timesUs := passingTimesUs(t, r.followPage("docs/cpp.md"))
	require.Len(t, timesUs, 2, "as started, and tuned")
	assert.Less(t, timesUs[1], timesUs[0]/2)
	assert.FileExists(t, filepath.Join(r.dir, "gauss.html"))
}

func passingTimesUs(t *testing.T, page string) (timesUs []float64) {
	for _, match := range passedIn.FindAllStringSubmatch(page, -1) {
		us, err := strconv.ParseFloat(match[1], 64)
		require.NoError(t, err)
		timesUs = append(timesUs, us)
	}
	return timesUs
}

func TestTheCommandsOfTheReadmeWork(t *testing.T) {
	tooltest.NeedCompiler(t)
	r := newReader(t)
	r.followPage("README.md")
	assert.FileExists(t, filepath.Join(r.dir, "run.html"))
}

// followPage returns the page with today's output.
func (r *reader) followPage(path string) string {
	// Reading the embedded page also makes go test run this again whenever the simulator changes.
	page, err := fs.ReadFile(aicoresim.Source(), path)
	require.NoError(r.t, err)
	fresh := block.ReplaceAllStringFunc(string(page), func(text string) string {
		match := block.FindStringSubmatch(text)
		file, language, body := match[1], match[2], match[3]
		switch language {
		case "console":
			return strings.Replace(text, body, r.follow(body), 1)
		case "sh", "text": // building and testing, which is under way; or a session with a debugger
			return text
		case "diff":
			r.patch(file, body)
			return text
		}
		require.NotEmpty(r.t, file, "this block is neither commands nor a file:\n%s", body)
		require.NoError(r.t, os.WriteFile(filepath.Join(r.dir, file), []byte(body), 0o666))
		return text
	})
	if *update {
		require.NoError(r.t, os.WriteFile("../../"+path, []byte(fresh), 0o666))
	}
	return fresh
}

// A reader has a shell with aicoresim installed, and no network.
type reader struct {
	t   *testing.T
	dir string
}

func newReader(t *testing.T) *reader {
	bin := t.TempDir()
	output, err := exec.Command("go", "build", "-o", bin, "../../cmd/aicoresim").CombinedOutput()
	require.NoError(t, err, "%s", output)
	if errors.Is(exec.Command(filepath.Join(bin, "aicoresim")).Run(), syscall.ENOEXEC) {
		t.Skip("under an emulator, the shell cannot start what was built")
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOPROXY", "off")
	return &reader{t, t.TempDir()}
}

// patch applies a diff of one hunk, without a header.
func (r *reader) patch(file, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		text := cmp.Or(line[1:], "\n") // an empty line of context has no mark
		if line[0] != '+' {
			before += text
		}
		if line[0] != '-' {
			after += text
		}
	}
	path := filepath.Join(r.dir, file)
	old, err := os.ReadFile(path)
	require.NoError(r.t, err)
	require.Contains(r.t, string(old), before)
	require.NoError(r.t, os.WriteFile(path, []byte(strings.Replace(string(old), before, after, 1)), 0o666))
}

// follow runs a console block, and returns it with today's output.
func (r *reader) follow(body string) string {
	var fresh []string
	for _, entry := range strings.Split("\n"+strings.TrimSuffix(body, "\n"), "\n$ ")[1:] {
		lines := strings.Split(entry, "\n")
		command, shown := lines[0], lines[1:]
		printed := r.run(command, slices.ContainsFunc(shown, isFailure))
		fresh = slices.Concat(fresh, []string{"$ " + command}, r.find(shown, printed))
	}
	return strings.Join(fresh, "\n") + "\n"
}

func isFailure(line string) bool { return line == "exit status 1" || strings.HasPrefix(line, "FAIL ") }

func (r *reader) run(command string, fails bool) string {
	if folder, ok := strings.CutPrefix(command, "cd "); ok {
		r.dir = filepath.Join(r.dir, folder)
		return ""
	}
	shell := exec.Command("sh", "-c", command)
	shell.Dir = r.dir
	output, err := shell.CombinedOutput()
	require.Equal(r.t, fails, err != nil, "%s: %v\n%s", command, err, output)
	return string(output)
}

// find returns the printed lines that the shown ones stand for.
func (r *reader) find(shown []string, printed string) (found []string) {
	rest := strings.Split(printed, "\n")
	for _, line := range shown {
		if strings.TrimSpace(line) != "..." {
			i := slices.IndexFunc(rest, func(other string) bool { return gist(other) == gist(line) })
			require.NotEqual(r.t, -1, i, "the page shows\n%s\nbut the output is\n%s", line, printed)
			line, rest = rest[i], rest[i+1:]
		}
		found = append(found, line)
	}
	return found
}

// gist is the part of a line that does not depend on the timing model.
func gist(line string) string {
	if strings.HasPrefix(line, "  --") {
		return "(the flags of a design)"
	}
	if strings.HasPrefix(line, "  - Saves") {
		return number.ReplaceAllString(line, "N")
	}
	if timed.MatchString(line) {
		line = figures.ReplaceAllString(line, " (timed)")
	}
	return strings.Join(strings.Fields(line), " ")
}
