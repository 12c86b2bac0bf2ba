package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim"
	"github.com/aicoresim/aicoresim/internal/format"
)

const (
	simulatorModule = "github.com/aicoresim/aicoresim"
	// simulatorFolder is where a new module has its copy of the simulator.
	simulatorFolder = "third_party/aicoresim"
	// starter is the program in the folder of that name, which a new module gets under its own name.
	starter = "starter"
)

func (a *app) newCommand() *cobra.Command {
	cpp := false
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Start a Go module with a working kernel and its test, or a program in Ascend C",
		Long: `Start a Go module with a working kernel, its reference, a test, and a program that has all of these commands.
The operator is named after DIR. The simulator's source and manual are copied to ` + simulatorFolder + `.
With --cpp, start one .asc file for exec: a kernel, and a main that launches it and checks its result.
DIR may exist, but no file is overwritten.`,
		Example: a.examples(`
			$ new silu
			$ new --cpp gauss`),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("new takes the name of one folder")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			absolute, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			name := operatorNameFor(filepath.Base(absolute))
			if cpp {
				return a.newProgram(args[0], name)
			}
			return a.newModule(args[0], name)
		},
	}
	cmd.Flags().BoolVar(&cpp, "cpp", false, "start a program in Ascend C")
	return cmd
}

func (a *app) newProgram(dir, name string) error {
	text, err := fs.ReadFile(aicoresim.Source(), "cli/startercpp/"+starter+".asc")
	if err != nil {
		return err
	}
	name = strings.ReplaceAll(name, "-", "_")
	if unicode.IsDigit(rune(name[0])) { // the kernel's name begins with it
		name = "op_" + name
	}
	file := name + ".asc"
	if err := checkAbsent(dir, []string{file}); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := createFile(filepath.Join(dir, file), bytes.ReplaceAll(text, []byte(starter), []byte(name))); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Made %s, with a kernel and a main that checks it. Next:\n\n  %s\n  %s exec %s\n",
		a.Bold(filepath.Join(dir, file)), format.ShellJoin([]string{"cd", dir}), a.name, file)
	return nil
}

func (a *app) newModule(dir, name string) error {
	files, err := moduleFiles(name)
	if err != nil {
		return err
	}
	if err := checkAbsent(dir, append(format.SortedKeys(files), simulatorFolder)); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(dir, simulatorFolder), aicoresim.Source()); err != nil {
		return err
	}
	for file, text := range files {
		if err := createFile(filepath.Join(dir, file), text); err != nil {
			return err
		}
	}
	fmt.Fprintf(a.stdout, `Made the operator %s. Its kernel is in %s. Next:

  %s
  go test ./...
  go run . run %s --verify
`, a.Bold(name), filepath.Join(dir, "kernel.go"), format.ShellJoin([]string{"cd", dir}), name)
	return nil
}

var (
	nameWord = regexp.MustCompile(`[a-z0-9]+`)
	// Go gives these a meaning at the end of a module's path, or forbids them for Windows' sake.
	reservedName = regexp.MustCompile(`^(v\d+|vendor|internal|con|prn|aux|nul|com\d|lpt\d)$`)
)

// operatorNameFor turns a folder's name into one that suits an operator, a module and a program.
func operatorNameFor(folder string) string {
	name := cmp.Or(strings.Join(nameWord.FindAllString(strings.ToLower(folder), -1), "-"), "my-op")
	if reservedName.MatchString(name) {
		return name + "-op"
	}
	return name
}

// moduleFiles returns a new module's own files. It requires all that the simulator does, so it builds as it is.
func moduleFiles(name string) (map[string][]byte, error) {
	source, files := aicoresim.Source(), map[string][]byte{}
	program, err := fs.Glob(source, "cli/"+starter+"/*.go")
	if err != nil {
		return nil, err
	}
	for _, file := range append(program, "go.mod", "go.sum") {
		text, err := fs.ReadFile(source, file)
		if err != nil {
			return nil, err
		}
		if path.Ext(file) == ".go" {
			text = bytes.ReplaceAll(text, []byte(starter), []byte(name))
		}
		files[path.Base(file)] = text
	}
	goMod := bytes.Replace(files["go.mod"], []byte(simulatorModule), []byte("example.com/"+name), 1)
	files["go.mod"] = fmt.Appendf(goMod, "\nrequire %s v0.0.0\n\nreplace %[1]s => ./%s\n", simulatorModule, simulatorFolder)
	return files, nil
}

func checkAbsent(dir string, names []string) error {
	var taken []string
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			taken = append(taken, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s already has %s; nothing was written", dir, strings.Join(taken, ", "))
	}
	return nil
}

// createFile is os.WriteFile for a file that must not exist.
func createFile(path string, text []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Close())
}
