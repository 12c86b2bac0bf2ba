package toolchain

import (
	"context"
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
)

// compileForEachKind compiles a program twice. The vector cores' build is the program. The cube cores' build lies beside
// it under other names, and nothing but its kernels is ever called.
func (b *builder) compileForEachKind(ctx context.Context, program *project.Program) (vector, cube []*unit, err error) {
	builds, err := each([][]string{vectorMacros(), cubeMacros()}, func(macros []string) ([]*unit, error) {
		return b.compileProgram(ctx, program.Defining(macros))
	})
	if err != nil {
		return nil, nil, err
	}
	renames, err := cubeRenames(builds[1])
	if err != nil {
		return nil, nil, err
	}
	cube, err = each(builds[1], func(u *unit) (_ *unit, err error) {
		u.object, err = b.renamed(ctx, u.object, renames)
		return u, err
	})
	return builds[0], cube, err
}

// cubeRenames has a line for objcopy for each symbol that the units define.
func cubeRenames(units []*unit) (string, error) {
	lines := map[string]bool{}
	for _, u := range units {
		all, err := symbolsOf(u.object)
		if err != nil {
			return "", err
		}
		for _, s := range all {
			if s.Section != elf.SHN_UNDEF && s.Section != elf.SHN_ABS && elf.ST_TYPE(s.Info) != elf.STT_SECTION {
				lines[fmt.Sprintf("%s %[1]s%s\n", s.Name, symbols.CubeSuffix)] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(lines)), ""), nil
}

func symbolsOf(object string) ([]elf.Symbol, error) {
	file, err := elf.Open(object)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return file.Symbols()
}

// renamed also drops the object's static constructors, which are the host's.
func (b *builder) renamed(ctx context.Context, object, renames string) (string, error) {
	dir, err := b.cache.entry(entryName("cube", object, renames), func(dir string) error {
		list := filepath.Join(dir, "renames.txt")
		if err := os.WriteFile(list, []byte(renames), 0o600); err != nil {
			return err
		}
		output, err := exec.CommandContext(ctx, "objcopy", "--redefine-syms="+list,
			"--remove-section=.init_array*", "--remove-section=.fini_array*", object, filepath.Join(dir, objectFile)).CombinedOutput()
		if err != nil {
			return fmt.Errorf("a source that tests the kind of core needs objcopy, of binutils: %w\n%s", err, output)
		}
		return nil
	})
	return filepath.Join(dir, objectFile), err
}
