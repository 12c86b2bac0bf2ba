// Package opdef is an operator project's definition, and the questions that its host code answers.
//
// driver/driver.cpp is the other end: it reads a [Call] as [Call.Encode] writes it, and answers in JSON.
package opdef

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// A Description is all that some host code has registered.
type Description struct {
	Operators []*Operator
	Templates []Template
	Classes   []Class
	// Numbers has those of the types and formats, by names such as DT_FLOAT16.
	Numbers map[string]int
}

// An Operator is an OpDef.
type Operator struct {
	Type string
	Parameters
	Attrs                   []Attr
	Configs                 []Config
	HasTiling, HasInference bool
}

// Parameters are an operator's tensors, in the order of its kernel's.
type Parameters struct{ Inputs, Outputs []Parameter }

// A Config is what differs on one chip.
type Config struct {
	Soc string
	Parameters
	// File and Entry name the kernel, if it is not named for the operator.
	File, Entry string
}

// An Option says how many tensors a parameter stands for.
type Option int

// The options, as in include/aicoresim/op/definition.h.
const (
	Optional Option = 1
	Required Option = 2
	List     Option = 3
)

// A Parameter is an input or an output. include/aicoresim/op/definition.h explains its fields.
type Parameter struct {
	Name                string
	Option              Option
	Types               []Type
	Formats             []Format
	AnyType             bool
	TypeFrom, ShapeFrom string
	ValueDepends        bool
	InitValue           string
	PassedAs            string
}

// On returns the operator's config for a chip, with all its parameters; or false if it is not for that chip.
func (op *Operator) On(soc string) (Config, bool) {
	i := slices.IndexFunc(op.Configs, func(c Config) bool { return strings.EqualFold(c.Soc, soc) })
	if i < 0 {
		return Config{}, false
	}
	config := op.Configs[i]
	config.Parameters = Parameters{overridden(op.Inputs, config.Inputs), overridden(op.Outputs, config.Outputs)}
	return config, true
}

func overridden(general, special []Parameter) []Parameter {
	merged := slices.Clone(general)
	for i, p := range general {
		if j := slices.IndexFunc(special, func(s Parameter) bool { return s.Name == p.Name }); j >= 0 && len(special[j].Types) > 0 {
			merged[i].Types, merged[i].Formats, merged[i].AnyType = special[j].Types, special[j].Formats, special[j].AnyType
		}
	}
	return merged
}

// A Class is one of tiling data, which the kernel gets as a struct.
type Class struct {
	// For is the operator's type, or that with _ and a tiling key.
	For     string
	Mangled string
}

// IsFor reports whether the class is an operator's, for all its keys or for one.
func (c Class) IsFor(operatorType string) bool {
	return c.For == operatorType || strings.HasPrefix(c.For, operatorType+"_")
}

// TypeName is what typeid calls a type, as C++ spells it without its scope.
func TypeName(mangled string) string {
	name := strings.TrimPrefix(demangle.Filter("_ZTS"+mangled), "typeinfo name for ")
	scope, _, _ := strings.Cut(name, "<")
	if i := strings.LastIndex(scope, "::"); i >= 0 {
		return name[i+len("::"):]
	}
	return name
}

// classFor is the name of the class that is registered for a tiling key, or nothing.
func (d *Description) classFor(operatorType string, key uint64) string {
	for _, wanted := range []string{operatorType + "_" + strconv.FormatUint(key, 10), operatorType} {
		if i := slices.IndexFunc(d.Classes, func(c Class) bool { return c.For == wanted }); i >= 0 {
			return TypeName(d.Classes[i].Mangled)
		}
	}
	return ""
}
