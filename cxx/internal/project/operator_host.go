package project

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
)

var (
	for950 = regexp.MustCompile(`(?i)arch3[5-9]|regbase|950|910_95|kirin|_apt\b`)
	// A folder such as arch22 or ascend310p holds the tiling of some chips only.
	chipFolder = regexp.MustCompile(`^(arch\d\d|ascend\d\w*)$`)
	// The aclnn functions of a project stand on the vendor's closed runtime.
	aclnnSource = regexp.MustCompile(`/op_api/|/aclnn_[^/]*$`)

	definedType  = regexp.MustCompile(`\bOP_ADD\s*\(\s*(\w+)`)
	dependencies = regexp.MustCompile(`\bDEPENDENCIES\b([^)]*)`)
)

// inRepository is a path without the folders above the repository, whose names mean nothing.
func (o *Operator) inRepository(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, o.Root))
}

func (o *Operator) isFor950(path string) bool {
	if inside, own := strings.CutPrefix(path, o.Dir); own {
		return for950.MatchString(inside) && !strings.Contains(inside, "_apt.")
	}
	return for950.MatchString(o.inRepository(path))
}

// hostSourcesIn leaves out the folders for other chips, if there is one for this chip.
func (o *Operator) hostSourcesIn(dir string, c *chip.Chip) []string {
	sources := filesBelow(dir, func(path string) bool {
		return isSource(path) && !o.isFor950(path) && !aclnnSource.MatchString(filepath.ToSlash(path[len(dir):]))
	})
	own := append([]string{SocName(c)}, map[chip.Arch][]string{
		chip.Arch2201: {"arch22", "arch32", "ascend910b"}, chip.Arch2002: {"arch20"},
	}[c.Arch]...)
	folderOf := func(path string) string {
		parts := strings.Split(o.inRepository(path), "/")
		return append(slices.DeleteFunc(parts, func(part string) bool { return !chipFolder.MatchString(part) }), "")[0]
	}
	if !slices.ContainsFunc(sources, func(path string) bool { return slices.Contains(own, folderOf(path)) }) {
		return sources
	}
	return slices.DeleteFunc(sources, func(path string) bool { return folderOf(path) != "" && !slices.Contains(own, folderOf(path)) })
}

// HostSources are those of op_host for a chip. If they register no tiling or no inference, the sources that do so in op_graph
// or among the operators that it depends on come too.
func (o *Operator) HostSources(c *chip.Chip) ([]string, error) {
	sources := o.hostSourcesIn(filepath.Join(o.Dir, "op_host"), c)
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s has no source for %s", typed(filepath.Join(o.Dir, "op_host")), c.Name)
	}
	if err := checkRegisteredOnce(sources); err != nil {
		return nil, err
	}
	var own strings.Builder
	for _, path := range sources {
		own.WriteString(textOf(path))
	}
	defined := definedType.FindStringSubmatch(own.String())
	if defined == nil {
		return sources, nil
	}
	for _, function := range []string{"Tiling", "InferShape"} {
		if strings.Contains(own.String(), "Set"+function+"(") || strings.Contains(own.String(), "."+function+"(") {
			continue
		}
		registers := regexp.MustCompile(`\bIMPL_OP\w*\(\s*` + defined[1] + `\s*\)[^;]*\.` + function + `\(`)
		for _, dir := range append(o.neighbours(), filepath.Join(o.Dir, "op_graph")) {
			for _, path := range o.hostSourcesIn(dir, c) {
				if !slices.Contains(sources, path) && registers.MatchString(textOf(path)) {
					sources = append(sources, path)
				}
			}
		}
	}
	return sources, nil
}

var registration = regexp.MustCompile(`(?m)^\s*((?:OP_ADD|IMPL_OP_OPTILING)\s*\(\s*\w+)`)

// checkRegisteredOnce finds a stale copy of a source, which would silently take its original's place.
func checkRegisteredOnce(sources []string) error {
	first := map[string]string{}
	for _, path := range sources {
		for _, m := range registration.FindAllStringSubmatch(textOf(path), -1) {
			what := strings.Join(strings.Fields(m[1]), "") + ")"
			if other := first[what]; other != "" && other != path {
				return fmt.Errorf("%s and %s both have %s; move one out of op_host", typed(other), typed(path), what)
			}
			first[what] = path
		}
	}
	return nil
}

// neighbours are the op_host folders of the operators that CMakeLists.txt names, and of its group's shared code.
func (o *Operator) neighbours() []string {
	group := filepath.Dir(o.Dir)
	patterns := []string{filepath.Join(group, "common", "op_host"), filepath.Join(group, "*_utils", "op_host"),
		filepath.Join(group, "*_common", "op_host")}
	for _, list := range []string{"CMakeLists.txt", filepath.Join("op_host", "CMakeLists.txt")} {
		for _, m := range dependencies.FindAllStringSubmatch(uncommented(filepath.Join(o.Dir, list)), -1) {
			for _, name := range strings.Fields(m[1]) {
				patterns = append(patterns, filepath.Join(o.Root, "*", name, "op_host"), filepath.Join(group, name, "op_host"))
			}
		}
	}
	var dirs []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // a bad pattern matches nothing
		dirs = append(dirs, matches...)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// Companions are the sources that may define what some headers declare: those of the same name, beside a header or
// with src in the place of its inc.
func (o *Operator) Companions(headers []string) (sources []string) {
	for _, header := range headers {
		beside := strings.TrimSuffix(header, filepath.Ext(header)) + ".cpp"
		inside := o.inRepository(beside)
		if !IsHeader(header) || !strings.HasPrefix(header, o.Root) || o.isFor950(header) || aclnnSource.MatchString(inside) ||
			strings.Contains(inside, "/op_kernel/") {
			continue
		}
		for _, source := range []string{beside, filepath.Join(o.Root, strings.Replace(inside, "/inc/", "/src/", 1))} {
			if isFile(source) && !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// Definers are the sources among the operator's neighbours that define some functions, by their qualified names.
func (o *Operator) Definers(functions []string, c *chip.Chip) (sources []string) {
	if len(functions) == 0 {
		return nil
	}
	for _, dir := range o.neighbours() {
		for _, path := range o.hostSourcesIn(dir, c) {
			text := textOf(path)
			mentioned := slices.DeleteFunc(slices.Clone(functions), func(name string) bool {
				return !strings.Contains(text, name[strings.LastIndex(name, ":")+1:]+"(")
			})
			if len(mentioned) == 0 {
				continue
			}
			if outline := rewrite.OutlineOf(text); slices.ContainsFunc(mentioned, func(name string) bool { return gives(outline, name) }) {
				sources = append(sources, path)
			}
		}
	}
	return sources
}

// gives tries a name with ever fewer of its scopes, since an outline leaves out namespaces.
func gives(outline rewrite.Outline, name string) bool {
	_, inner, isQualified := strings.Cut(name, "::")
	return outline.Defines[name] || isQualified && gives(outline, inner)
}
