package sites

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// FileNames remembers the names under which source files appear in a profile or a trace. People pass those on, so a
// name is the path within the file's module, and tells nothing of the host.
type FileNames map[string]string

// Of gives the name of a file that a stack has.
func (names FileNames) Of(file string) string {
	name, known := names[file]
	if !known {
		name = withinModule(file)
		names[file] = name
	}
	return name
}

func withinModule(file string) string {
	absolute := path.IsAbs(file) || filepath.IsAbs(file)
	for dir := path.Dir(file); absolute && dir != path.Dir(dir); dir = path.Dir(dir) {
		if _, err := os.Stat(path.Join(dir, "go.mod")); err == nil {
			return strings.TrimPrefix(file, dir+"/")
		}
	}
	// The simulator's own root is known without its checkout.
	_, here, _, _ := runtime.Caller(0)
	root := strings.TrimSuffix(here, "traces/internal/sites/filenames.go")
	switch {
	case strings.HasPrefix(file, root):
		return strings.TrimPrefix(file, root)
	case absolute:
		return ShortName(file)
	}
	return file // -trimpath has put the module's name in place of its folder
}

// ShortName keeps the package's directory, which tells one kernel.go from another.
func ShortName(file string) string {
	return strings.TrimPrefix(path.Join(path.Base(path.Dir(file)), path.Base(file)), "/")
}
