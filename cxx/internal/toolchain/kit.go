package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

func readKit(kit fs.FS) (map[string]string, error) {
	texts := map[string]string{}
	err := fs.WalkDir(kit, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(kit, path)
		texts[path] = string(data)
		return err
	})
	addAliases(texts)
	return texts, err
}

// addAliases replaces the list of other names for our headers by a header for each.
func addAliases(texts map[string]string) {
	const list = "include/aliases.txt"
	ours := ""
	for line := range strings.Lines(texts[list]) {
		if !strings.HasPrefix(line, "\t") {
			ours = strings.TrimSpace(line)
			continue
		}
		for _, alias := range strings.Fields(line) {
			texts["include/"+alias] = fmt.Sprintf("#include <%s>\n", ours)
		}
	}
	delete(texts, list)
}

// compileRuntime returns the object of the kit's runtime/*.cpp. As one unit, they take less than half the time.
func (b *builder) compileRuntime(ctx context.Context) (string, error) {
	names, err := fs.Glob(b.Kit, "runtime/*.cpp")
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, name := range names {
		fmt.Fprintf(&all, "#include <%s>\n", name)
	}
	args := append(runtimeFlags(), "-I", b.includeDir(), "-I", b.kitDir, "-x", "c++", "-c", "-")
	dir, err := b.cache.entry(entryName("runtime", append(args, b.compiler.identity)...), func(dir string) error {
		_, err := b.run(ctx, all.String(), append(args, "-o", filepath.Join(dir, objectFile))...)
		return err
	})
	if err != nil && ctx.Err() == nil {
		//nolint:errorlint // not a CompileError, which would blame the user's source
		return "", fmt.Errorf("%s cannot compile the simulator's runtime: %s\n%v", b.compiler.command[0], howToInstall, err)
	}
	return filepath.Join(dir, objectFile), err
}
