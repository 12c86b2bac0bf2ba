package project

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
)

var anyInclude = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)`)

// Digest hashes all text that a build of some paths may read under any macros. It has no path, which differs by host.
func Digest(paths, includes []string) string {
	matters := func(path string) bool {
		return isSource(path) || IsHeader(path) || slices.Contains([]string{".cmake", ".inc"}, filepath.Ext(path)) ||
			slices.Contains([]string{"CMakeLists.txt", buildConfig}, filepath.Base(path))
	}
	var files []string
	for _, path := range paths {
		if o, err := OpenOperator(path); err == nil {
			files = slices.Concat(files, filesBelow(o.Dir, matters), filesBelow(o.Root, matters))
		} else if isFolder(path) {
			files = append(files, filesBelow(path, matters)...)
		} else {
			files = append(files, path)
		}
	}
	hash, seen := sha256.New(), map[string]bool{}
	for i := 0; i < len(files); i++ {
		file, _ := filepath.Abs(files[i]) // without a current folder, nothing builds
		if seen[file] {
			continue
		}
		seen[file] = true
		text := textOf(file)
		fmt.Fprintf(hash, "%d:%s", len(text), text)
		for _, m := range anyInclude.FindAllStringSubmatch(text, -1) {
			for _, dir := range append([]string{filepath.Dir(file)}, includes...) {
				if header := filepath.Join(dir, m[1]); !seen[header] && isFile(header) {
					files = append(files, header)
				}
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
