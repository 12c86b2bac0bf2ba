// Package sources finds the text of the files that findings and pages quote.
package sources

import (
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/aicoresim/aicoresim"
)

// Read reads a file that a kernel's stack names. The simulator's own come from the copy that the program carries,
// since a release build has no checkout beside it.
func Read(file string) ([]byte, error) {
	_, here, _, _ := runtime.Caller(0)
	if inModule, ok := strings.CutPrefix(file, strings.TrimSuffix(here, "cli/internal/sources/sources.go")); ok {
		if text, err := fs.ReadFile(aicoresim.Source(), inModule); err == nil {
			return text, nil
		}
	}
	return os.ReadFile(file)
}
