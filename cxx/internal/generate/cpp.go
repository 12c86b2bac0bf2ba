package main

import (
	"fmt"
	"path"
	"reflect"
	"strings"
)

// cpp is the C++ end: declarations for the headers, and for the runtime the functions that write the records.
type cpp struct {
	structs, declarations, encoders text
	declared                        map[reflect.Type]bool
}

func cppCalls(calls []call) (header, source []byte) {
	c := &cpp{declared: map[reflect.Type]bool{}}
	for _, one := range calls {
		c.function(one)
	}
	header = fmt.Appendf(nil, "%s#pragma once\n\n#include \"aicoresim/wire.h\"\n\nnamespace aicoresim::calls {\n\n%s%s\n"+
		"}  // namespace aicoresim::calls\n", warning, &c.structs, &c.declarations)
	source = fmt.Appendf(nil, "%s#include \"aicoresim/calls.h\"\n\n#include \"mailbox.h\"\n\nnamespace aicoresim::calls {\n\n%s"+
		"}  // namespace aicoresim::calls\n", warning, &c.encoders)
	return header, source
}

func (c *cpp) function(one call) {
	var params []string
	for _, p := range one.params {
		params = append(params, c.parameter(p))
	}
	result := "void"
	if one.result != nil {
		result = c.typeOf(one.result, true)
	}
	signature := fmt.Sprintf("%s %s(%s)", result, one.name, strings.Join(params, ", "))
	c.declarations.line("%s;", signature)

	c.encoders.line("%s {\n    Begin(%d);", signature, one.number)
	for _, p := range one.params {
		eachWord(p.name, p.of, func(value string) { c.encoders.line("    Put(%s);", value) })
	}
	if one.result == nil {
		c.encoders.line("    Commit();\n}\n")
		return
	}
	c.encoders.line("    Ask();\n    %s result{};", result)
	eachWord("result", one.result, func(value string) { c.encoders.line("    Take(%s);", value) })
	c.encoders.line("    return result;\n}\n")
}

func (c *cpp) parameter(p param) string {
	switch p.of.Kind() {
	case reflect.Array:
		return fmt.Sprintf("const %s (&%s)[%d]", c.typeOf(p.of.Elem(), false), p.name, p.of.Len())
	case reflect.Struct:
		return fmt.Sprintf("const %s& %s", c.typeOf(p.of, false), p.name)
	}
	return c.typeOf(p.of, false) + " " + p.name
}

// typeOf declares a struct when it is first used. Text comes back from the simulator as Bytes.
func (c *cpp) typeOf(t reflect.Type, inAnswer bool) string {
	switch {
	case isOperand(t):
		return t.Name()
	case t.Kind() == reflect.Struct:
		return c.structOf(t, inAnswer)
	case t.Kind() == reflect.String && !inAnswer:
		return "const char*"
	}
	return map[string]string{"Int": "Word", "Bool": "bool", "Float": "double", "Bytes": "Bytes"}[wordOf(t)]
}

// structName keeps a library's name, since several have a Tiling.
func structName(t reflect.Type) string {
	if folder, library := path.Split(t.PkgPath()); strings.HasSuffix(folder, "/devkit/") {
		return strings.ToUpper(library[:1]) + library[1:] + t.Name()
	}
	return t.Name()
}

func (c *cpp) structOf(t reflect.Type, inAnswer bool) string {
	name := structName(t)
	if c.declared[t] {
		return name
	}
	c.declared[t] = true
	var fields text
	for field := range t.Fields() {
		if field.Type.Kind() == reflect.Array {
			fields.line("    %s %s[%d]{};", c.typeOf(field.Type.Elem(), inAnswer), memberName(field), field.Type.Len())
		} else {
			fields.line("    %s %s{};", c.typeOf(field.Type, inAnswer), memberName(field))
		}
	}
	c.structs.line("struct %s {\n%s};\n", name, &fields)
	return name
}

func memberName(field reflect.StructField) string {
	if field.Name == strings.ToUpper(field.Name) {
		return strings.ToLower(field.Name)
	}
	return strings.ToLower(field.Name[:1]) + field.Name[1:]
}

// eachWord visits the parts of a value in the order in which they travel.
func eachWord(value string, t reflect.Type, visit func(string)) {
	switch {
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			eachWord(fmt.Sprintf("%s[%d]", value, i), t.Elem(), visit)
		}
	case t.Kind() == reflect.Struct && !isOperand(t):
		for field := range t.Fields() {
			eachWord(value+"."+memberName(field), field.Type, visit)
		}
	default:
		visit(value)
	}
}
