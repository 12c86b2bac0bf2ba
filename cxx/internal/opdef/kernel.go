package opdef

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
)

// What the vendor's build generates for a kernel.

// TypeMacros defines DTYPE_X, ORIG_DTYPE_X and FORMAT_X for each parameter x, and the numbers to compare them with.
func (d *Description) TypeMacros(p Parameters, typing Typing) string {
	var text strings.Builder
	defined := map[string]bool{}
	define := func(name string, value any) {
		if !defined[name] { // an output may have an input's name
			fmt.Fprintf(&text, "#define %s %v\n", name, value)
		}
		defined[name] = true
	}
	typed := slices.Concat(typing.Inputs, typing.Outputs)
	for i, parameter := range slices.Concat(p.Inputs, p.Outputs) {
		name := strings.ToUpper(parameter.Name)
		define("DTYPE_"+name, typed[i].Type.Cpp())
		define("ORIG_DTYPE_"+name, int(typed[i].Type))
		define("FORMAT_"+name, typed[i].Format)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Numbers)) {
		define(name, d.Numbers[name])
	}
	return text.String()
}

// Structs declares the operator's registered classes as the kernel sees them, and makes that of the tiling key the one of
// GET_TILING_DATA. Each yields to a struct of the kernel's own, through a macro that package toolchain defines.
func (d *Description) Structs(operatorType string, key uint64, layouts map[string]symbols.Layout) string {
	var text strings.Builder
	text.WriteString("#include <kernel_tiling/kernel_tiling.h>\n")
	pending := map[string]bool{}
	for _, class := range d.Classes {
		pending[TypeName(class.Mangled)] = true
	}
	unlessOwn := func(name, code string) { fmt.Fprintf(&text, "#ifndef AICORESIM_OWN_%s\n%s#endif\n", name, code) }
	var declare func(l symbols.Layout)
	declare = func(l symbols.Layout) {
		if !pending[l.Name] { // it is declared, or a library's
			return
		}
		delete(pending, l.Name)
		for _, field := range l.Fields {
			declare(field.Type)
		}
		unlessOwn(l.Name, declaration(l))
	}
	for _, class := range d.Classes {
		if class.IsFor(operatorType) {
			declare(layouts[TypeName(class.Mangled)])
		}
	}
	if byDefault := d.classFor(operatorType, key); byDefault != "" {
		unlessOwn(byDefault, "using TilingDataOfREGISTER_TILING_DEFAULT = "+byDefault+";\n")
	}
	return text.String()
}

// declaration keeps the host's offsets, where a struct starts and ends on 8 bytes.
func declaration(l symbols.Layout) string {
	var text strings.Builder
	fmt.Fprintf(&text, "struct alignas(8) %s {\n", l.Name)
	for _, field := range l.Fields {
		kind, aligned := field.Type.Name, ""
		if field.Type.DType != 0 && kind != "bool" {
			kind = cppOf(field.Type.DType)
		}
		if field.OffsetBytes%8 == 0 {
			aligned = "alignas(8) "
		}
		fmt.Fprintf(&text, "    %s%s %s", aligned, kind, field.Name)
		for _, size := range field.Type.Dims {
			fmt.Fprintf(&text, "[%d]", size)
		}
		text.WriteString(" = {};\n")
	}
	fmt.Fprintf(&text, "};\nstatic_assert(sizeof(%s) == %d);\n", l.Name, l.Bytes)
	return text.String()
}

// A Template is an ASCENDC_TPL_ARGS_DECL.
type Template struct {
	Type       string
	Parameters []struct {
		Name   string
		IsType bool
		Bits   int
		// Listed, if there are any, are the values, of which a key holds the index.
		Listed []uint64
	}
}

// TemplateOf is nil if the host code declares none. Some declarations have another name than their operator's.
func (d *Description) TemplateOf(operatorType string) *Template {
	i := slices.IndexFunc(d.Templates, func(t Template) bool { return t.Type == operatorType })
	if i < 0 {
		i = slices.IndexFunc(d.Templates, func(t Template) bool {
			return !slices.ContainsFunc(d.Operators, func(other *Operator) bool { return other.Type == t.Type })
		})
	}
	if i < 0 {
		return nil
	}
	return &d.Templates[i]
}

// Instance returns the template arguments that a tiling key stands for, and the macros that
// include/aicoresim/op/template_choices.h expects.
func (t *Template) Instance(key uint64) (arguments, macros string, err error) {
	var spelt []string
	macros = "#define AICORESIM_TEMPLATE_ARGUMENTS\n"
	rest := key
	for _, p := range t.Parameters {
		value := rest & (1<<p.Bits - 1)
		rest >>= p.Bits
		if len(p.Listed) > 0 {
			if value >= uint64(len(p.Listed)) {
				return "", "", fmt.Errorf("the tiling key %d stands for no declared value of the template argument %s", key, p.Name)
			}
			value = p.Listed[value]
		}
		macros += fmt.Sprintf("#define AICORESIM_ARGUMENT_%s %d\n", p.Name, value)
		if p.IsType {
			spelt = append(spelt, Type(value).Cpp())
		} else {
			spelt = append(spelt, fmt.Sprint(value))
		}
	}
	if rest != 0 {
		return "", "", fmt.Errorf("the tiling key %d has more bits than the kernel's template arguments", key)
	}
	return strings.Join(spelt, ", "), macros, nil
}
