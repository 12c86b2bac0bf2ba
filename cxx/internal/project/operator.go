package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
)

// An Operator is a project's folder: a definition and a tiling function in op_host, and a kernel in op_kernel.
type Operator struct {
	// Root is the top of the repository that it lies in, or Dir.
	Dir, Root string
	// headers lists the repository's, when one is first missed.
	headers func() []string
}

// IsOperator reports whether a path is a project's folder.
func IsOperator(path string) bool {
	return isFolder(filepath.Join(path, "op_host")) || isFolder(filepath.Join(path, "op_kernel"))
}

// OpenOperator takes a folder for which [IsOperator] holds.
func OpenOperator(path string) (*Operator, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	for _, part := range []string{"op_host", "op_kernel"} {
		if !isFolder(filepath.Join(dir, part)) {
			return nil, fmt.Errorf("%s has no %s, so it is no operator project; to run a kernel by itself, name its file", typed(path), part)
		}
	}
	o := &Operator{Dir: dir, Root: rootOf(dir)}
	o.headers = sync.OnceValue(func() []string { return filesBelow(o.Root, IsHeader) })
	return o, nil
}

// rootOf climbs as far as there are CMakeLists.txt, of which one folder on the way may have none.
func rootOf(dir string) string {
	for _, up := range []string{filepath.Dir(dir), filepath.Dir(filepath.Dir(dir))} {
		if exists(dir, ".git") {
			break
		}
		if up != dir && exists(up, "CMakeLists.txt") {
			return rootOf(up)
		}
	}
	return dir
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}

func isFolder(path string) bool { return exists(path) && !isFile(path) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// otherWork matches the folders whose code is no part of a tiling or a kernel.
var otherWork = regexp.MustCompile(`^(tests?|examples|docs|stub|third_party|op_graph|framework|op_kernel_aicpu)$`)

func filesBelow(dir string, wanted func(path string) bool) (paths []string) {
	root := dir + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error { // what cannot be read is left out
		switch {
		case path == root || err != nil:
		case d.IsDir() && (otherWork.MatchString(d.Name()) || outputFolder.MatchString(d.Name())):
			return fs.SkipDir
		case !d.IsDir() && wanted(path) && !strings.HasPrefix(d.Name(), "."):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// HostIncludes are the folders that the vendor's repositories put on the include path of host code.
func (o *Operator) HostIncludes() []string {
	common := filepath.Join(o.Root, "common")
	return slices.DeleteFunc([]string{o.Root, filepath.Join(common, "inc"), filepath.Join(common, "inc", "op_host"),
		filepath.Join(common, "include")}, func(dir string) bool { return !isFolder(dir) })
}

// FindHeader looks in the repository for a header that a file includes, and that is not on its include path. The
// vendor's build gathers the kernels of all operators side by side, so "../other/x.h" means other/op_kernel/x.h. The
// nearest match wins.
func (o *Operator) FindHeader(header, includer string) (found string) {
	wanted := "/" + strings.TrimLeft(filepath.ToSlash(filepath.Clean(header)), "./")
	for _, path := range o.headers() {
		slashed := filepath.ToSlash(path)
		matches := strings.HasSuffix(slashed, wanted) || strings.HasSuffix(strings.Replace(slashed, "/op_kernel/", "/", 1), wanted)
		if matches && (found == "" || isNearer(path, found, includer)) {
			found = path
		}
	}
	return found
}

func isNearer(a, b, to string) bool {
	steps := func(path string) int {
		relative, _ := filepath.Rel(filepath.Dir(to), path) // both are absolute
		return 100*strings.Count(relative, "..") + strings.Count(relative, string(filepath.Separator))
	}
	return steps(a) < steps(b)
}

// KernelFile finds the source whose name is that of a kernel, in any letter case and with or without underscores. An
// only source will do too, unless it has the name of one of the operators.
func (o *Operator) KernelFile(name string, operators []string) (string, error) {
	dir := filepath.Join(o.Dir, "op_kernel")
	sources := filesBelow(dir, func(path string) bool { return isSource(path) && !o.isFor950(path) })
	named := slices.DeleteFunc(slices.Clone(sources), func(path string) bool { return !SameName(stem(path), name) })
	switch {
	case len(named) > 0:
		return slices.MinFunc(named, func(a, b string) int { return len(a) - len(b) }), nil
	case len(sources) == 1 && !slices.ContainsFunc(operators, func(other string) bool { return SameName(stem(sources[0]), other) }):
		return sources[0], nil
	}
	return "", fmt.Errorf("%s has no source for the kernel %s", typed(dir), name)
}

// IsNamed reports whether the folder has an operator's name.
func (o *Operator) IsNamed(operatorType string) bool {
	return SameName(filepath.Base(o.Dir), operatorType)
}

// SameName reports whether two names are one operator's, as SwiGlu and swi_glu are.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// KernelText is all of the kernel's own sources and headers, for a look at which macros they use.
func (o *Operator) KernelText() string {
	files := filesBelow(filepath.Join(o.Dir, "op_kernel"), func(path string) bool {
		return (isSource(path) || IsHeader(path)) && !o.isFor950(path)
	})
	// An _apt source is the 950's, unless it is the only one.
	isApt := func(path string) bool { return strings.HasSuffix(stem(path), "_apt") }
	if slices.ContainsFunc(files, func(path string) bool { return isSource(path) && !isApt(path) }) {
		files = slices.DeleteFunc(files, isApt)
	}
	var text strings.Builder
	for _, path := range files {
		text.WriteString(textOf(path))
	}
	return text.String()
}

// textOf is empty for a file that cannot be read, which the compiler reports if it matters.
func textOf(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

var cmakeComment = regexp.MustCompile(`#.*`)

func uncommented(cmakeFile string) string {
	return cmakeComment.ReplaceAllString(textOf(cmakeFile), "")
}

// SocName is the chip's name in a project, such as ascend910b.
func SocName(c *chip.Chip) string { return strings.ToLower(c.Family.ShortSocVersion()) }
