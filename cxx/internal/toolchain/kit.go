package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// unpack returns a folder that holds the kit.
func (c cache) unpack(kit fs.FS) (string, error) {
	var contents []string
	err := fs.WalkDir(kit, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(kit, path)
		contents = append(contents, path, string(data))
		return err
	})
	if err != nil {
		return "", err
	}
	return c.entry(entryName("kit", contents...), func(dir string) error { return os.CopyFS(dir, kit) })
}

// compileRuntime returns the object of one of the kit's runtime/*.cpp.
func (b *builder) compileRuntime(ctx context.Context, name string) (string, error) {
	source := filepath.Join(b.kitDir, name)
	args := append(runtimeFlags(), "-I", b.includeDir(), "-c", source)
	dir, err := b.cache.entry(entryName("runtime", append(args, b.compiler.identity)...), func(dir string) error {
		_, err := b.run(ctx, "", append(args, "-o", filepath.Join(dir, objectFile))...)
		return err
	})
	if err != nil && ctx.Err() == nil {
		//nolint:errorlint // not a CompileError, which would blame the user's source
		return "", fmt.Errorf("%s cannot compile the simulator's runtime: %s\n%v", b.compiler.command[0], howToInstall, err)
	}
	return filepath.Join(dir, objectFile), err
}
