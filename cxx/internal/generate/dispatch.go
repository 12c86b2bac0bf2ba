package main

import (
	"fmt"
	"go/format"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A dispatch is the Go that reads a call's arguments, calls its method and writes its answer.
type dispatch struct {
	text
	imports map[string]bool
}

func goDispatch(calls []call) ([]byte, error) {
	const internal = "github.com/aicoresim/aicoresim/cxx/internal/"
	d := &dispatch{imports: map[string]bool{internal + "host": true, internal + "kernel": true, internal + "wire": true}}
	d.line("// serveKernel serves one call, and reports whether it is one that a kernel can make.")
	d.function("serveKernel(block *kernel.Block,", calls, "block")
	d.line("// serveHost serves one call, and reports whether it is one that host code can make.")
	d.function("serveHost(launcher *kernel.Launcher, calls *host.Calls,", calls, "launcher", "calls")

	var file text
	file.line("%s\npackage cxx\n\nimport (", warning)
	for _, path := range slices.Sorted(maps.Keys(d.imports)) {
		file.line("%q", path)
	}
	file.line(")\n\n%s", d.String())
	return format.Source([]byte(file.String()))
}

func (d *dispatch) function(head string, calls []call, receivers ...string) {
	d.line("func %s s *wire.Stream, call int) bool {\nswitch call {", head)
	for _, c := range calls {
		if slices.Contains(receivers, c.receiver) {
			d.serve(c)
		}
	}
	d.line("default:\nreturn false\n}\nreturn true\n}\n")
}

func (d *dispatch) serve(c call) {
	d.line("case %d:", c.number)
	var args []string
	for i, p := range c.params {
		args = append(args, fmt.Sprint("a", i))
		if p.of.Name() == "Extent" {
			d.imports[p.of.PkgPath()] = true
			d.line("var r%[1]d devkit.Repeat\na%[1]d := kernel.ReadExtent(s, &r%[1]d)", i)
		} else {
			d.line("a%d := %s", i, d.read(p.of))
		}
	}
	invocation := fmt.Sprintf("%s.%s(%s)", c.receiver, c.name, strings.Join(args, ", "))
	answers := c.result != nil && c.result.Size() > 0
	if answers {
		d.line("var result %s", d.name(c.result))
		invocation = "result = " + invocation
	}
	if slices.ContainsFunc(c.params, func(p param) bool { return holdsView(p.of) }) {
		invocation = fmt.Sprintf("if kernel.HasOperands(block) {\n%s\n}", invocation)
	}
	d.line("%s", invocation)
	if answers {
		d.answer("result", c.result)
	}
}

// read is an expression. Go evaluates the calls in it from left to right.
func (d *dispatch) read(t reflect.Type) string {
	if isOperand(t) {
		return fmt.Sprintf("kernel.Read%s(block, s)", t.Name())
	}
	var parts []string
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Name+": "+d.read(field.Type))
		}
	case reflect.Array:
		parts = slices.Repeat([]string{d.read(t.Elem())}, t.Len())
	case reflect.Slice:
		return "s.Bytes()"
	default:
		return fmt.Sprintf("%s(s.%s())", d.name(t), wordOf(t))
	}
	return fmt.Sprintf("%s{\n%s,\n}", d.name(t), strings.Join(parts, ",\n"))
}

func (d *dispatch) answer(value string, t reflect.Type) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			d.answer(value+"."+field.Name, field.Type)
		}
	case reflect.Array:
		for i := range t.Len() {
			d.answer(fmt.Sprintf("%s[%d]", value, i), t.Elem())
		}
	default:
		word := wordOf(t)
		goType := map[string]string{"Int": "int64", "Bool": "bool", "Float": "float64", "Bytes": "[]byte"}[word]
		d.line("s.Put%s(%s(%s))", word, goType, value)
	}
}

func (d *dispatch) name(t reflect.Type) string {
	for named := t; ; named = named.Elem() {
		if named.PkgPath() != "" {
			d.imports[named.PkgPath()] = true
		}
		if named.Kind() != reflect.Array {
			return t.String()
		}
	}
}

// wordOf names the methods of wire.Stream for a type that has no parts.
func wordOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "Bool"
	case reflect.Float32, reflect.Float64:
		return "Float"
	case reflect.String, reflect.Slice:
		return "Bytes"
	}
	return "Int"
}

func holdsView(t reflect.Type) bool {
	switch {
	case isOperand(t):
		return t.Name() == "View"
	case t.Kind() == reflect.Array:
		return holdsView(t.Elem())
	case t.Kind() == reflect.Struct:
		return slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return holdsView(f.Type) })
	}
	return false
}
