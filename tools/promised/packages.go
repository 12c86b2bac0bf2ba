package main

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const (
	module = "github.com/aicoresim/aicoresim"
	// rootPackage stands in the list for the package that has no folder.
	rootPackage = "aicoresim"
)

// folderOf gives the name under which the list has a package, if a user can import that from this module.
func folderOf(importPath string) (folder string, public bool) {
	rest, ours := strings.CutPrefix(importPath, module)
	folder = cmp.Or(strings.TrimPrefix(rest, "/"), rootPackage)
	return folder, ours && !slices.Contains(strings.Split(folder, "/"), "internal")
}

// loadPackages compiles a checkout, and returns its public packages by folder.
func loadPackages(root string) (map[string]*types.Package, error) {
	const libraries = `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`
	command := exec.Command("go", "list", "-export", "-f", libraries, "./...")
	command.Dir = root
	command.Stderr = os.Stderr
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		importPath, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[importPath] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(importPath string) (io.ReadCloser, error) {
		return os.Open(exportFiles[importPath])
	})
	packages := map[string]*types.Package{}
	for importPath, file := range exportFiles {
		folder, public := folderOf(importPath)
		if !public || file == "" {
			continue
		}
		packages[folder], err = compiled.Import(importPath)
		if err != nil {
			return nil, err
		}
	}
	return packages, nil
}
