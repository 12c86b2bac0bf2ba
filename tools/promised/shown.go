package main

import (
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	qualifiedName = regexp.MustCompile(`\b([a-z]\w*)\.([A-Z]\w*)`)
	quotedName    = regexp.MustCompile("`([A-Z]\\w*)[.(`]")
	exampleFunc   = regexp.MustCompile(`(?ms)^func Example.*?^}`)
)

var (
	// namedBare are the packages whose names the manual also gives without the package, as in `MaxRank`.
	namedBare = []string{"chip", "diag", "sim", "sim/simtest", "tensor"}
	// forToolBuilders are the packages in which a type does not bring its constants with it.
	forToolBuilders = []string{"isa", "memory", "pipeline"}
)

// shownNames lists what a checkout shows its users, with all the types that those names take and return.
func shownNames(root string) ([]string, error) {
	packages, err := loadPackages(root)
	if err != nil {
		return nil, err
	}
	text, err := shownText(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	found := reached{}
	kernelAPI := packages["ascendc"] // kernels import it with a dot, and may use all of it
	for _, name := range kernelAPI.Scope().Names() {
		found.addName(kernelAPI, name)
	}
	for _, match := range qualifiedName.FindAllStringSubmatch(text, -1) {
		for _, pkg := range packages {
			if pkg.Name() == match[1] {
				found.addName(pkg, match[2])
			}
		}
	}
	for _, match := range quotedName.FindAllStringSubmatch(text, -1) {
		for _, folder := range namedBare {
			found.addName(packages[folder], match[1])
		}
	}
	return found.names(), nil
}

// shownText joins the README, the manual, the examples, the starter and the Example tests.
func shownText(checkout fs.FS) (string, error) {
	var shown []string
	err := fs.WalkDir(checkout, ".", func(name string, _ fs.DirEntry, err error) error {
		whole := isShownWhole(name)
		if err != nil || !whole && !strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(checkout, name)
		if whole {
			shown = append(shown, string(text))
		} else {
			shown = append(shown, exampleFunc.FindAllString(string(text), -1)...)
		}
		return err
	})
	return strings.Join(shown, "\n"), err
}

func isShownWhole(name string) bool {
	switch path.Ext(name) {
	case ".md":
		return name == "README.md" || path.Dir(name) == "docs"
	case ".go":
		return strings.HasPrefix(name, "examples/") || path.Dir(name) == "cli/starter" ||
			strings.HasSuffix(name, "example_test.go")
	}
	return false
}

// reached is the set of top-level objects that a user gets to from the names that are shown.
type reached map[types.Object]bool

func (r reached) names() []string {
	names := map[string]bool{}
	for object := range r {
		if folder, public := folderOf(object.Pkg().Path()); public && object.Exported() {
			names[folder+"."+object.Name()] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (r reached) addName(pkg *types.Package, name string) {
	if object := pkg.Scope().Lookup(name); object != nil && object.Exported() {
		r.addType(object.Type())
		r[object] = true
	}
}

func (r reached) addType(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		r.addNamed(t)
	case *types.Map:
		r.addType(t.Key())
		r.addType(t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		r.addType(t.Elem())
	case *types.Signature:
		for parameter := range t.TypeParams().TypeParams() {
			r.addType(parameter.Constraint())
		}
		r.addType(t.Params())
		r.addType(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			r.addType(variable.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				r.addType(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			r.addMethod(method)
		}
		for embedded := range t.EmbeddedTypes() {
			r.addType(embedded)
		}
	case *types.Union:
		for term := range t.Terms() {
			r.addType(term.Type())
		}
	}
}

func (r reached) addMethod(method *types.Func) {
	if method.Exported() {
		r.addType(method.Type())
	}
}

func (r reached) addNamed(t *types.Named) {
	for argument := range t.TypeArgs().Types() {
		r.addType(argument)
	}
	object := t.Obj()
	if object.Pkg() == nil || r[object] {
		return
	}
	folder, public := folderOf(object.Pkg().Path())
	if !public {
		return
	}
	r[object] = true
	r.addType(t.Underlying())
	for method := range t.Methods() {
		r.addMethod(method)
	}
	if slices.Contains(forToolBuilders, folder) {
		return
	}
	scope := object.Pkg().Scope()
	for _, name := range scope.Names() {
		if constant, ok := scope.Lookup(name).(*types.Const); ok && constant.Type() == t {
			r[constant] = true
		}
	}
}
