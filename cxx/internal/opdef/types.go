package opdef

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/tensor"
)

// A Type is a ge::DataType, and a Format a ge::Format.
type (
	Type   int
	Format int
)

const typeBool Type = 12

// FormatND is plain C order.
const FormatND Format = 2

type formatRow struct {
	number Format
	name   string
	rank   int
}

// plainFormats are all in C order, and only name the axes. ND takes any rank.
func plainFormats() []formatRow {
	return []formatRow{{FormatND, "ND", 0}, {47, "NCL", 3}, {0, "NCHW", 4}, {1, "NHWC", 4}, {30, "NCDHW", 5}, {27, "NDHWC", 5}}
}

// ParseFormat reads the name of a plain format.
func ParseFormat(name string) (Format, error) {
	var names []string
	for _, row := range plainFormats() {
		if strings.EqualFold(row.name, name) {
			return row.number, nil
		}
		names = append(names, row.name)
	}
	return 0, fmt.Errorf("the format %q is none of %s", name, strings.Join(names, ", "))
}

func (f Format) isPlain() bool {
	return slices.ContainsFunc(plainFormats(), func(row formatRow) bool { return row.number == f })
}

// Suits reports whether the format can be that of a tensor of some rank.
func (f Format) Suits(rank int) bool {
	return slices.ContainsFunc(plainFormats(), func(row formatRow) bool { return row.number == f && (row.rank == 0 || row.rank == rank) })
}

type typeRow struct {
	number Type
	dtype  tensor.DType
	cpp    string
}

// typeRows has the types that a tensor can hold. A bool is held as a uint8.
func typeRows() []typeRow {
	return []typeRow{
		{0, tensor.Float32, "float"}, {1, tensor.Float16, "half"}, {27, tensor.BFloat16, "bfloat16_t"}, {11, tensor.Float64, "double"},
		{2, tensor.Int8, "int8_t"}, {6, tensor.Int16, "int16_t"}, {3, tensor.Int32, "int32_t"}, {9, tensor.Int64, "int64_t"},
		{4, tensor.Uint8, "uint8_t"}, {7, tensor.Uint16, "uint16_t"}, {8, tensor.Uint32, "uint32_t"}, {10, tensor.Uint64, "uint64_t"},
		{typeBool, tensor.Uint8, "bool"}, {29, 0, "AscendC::int4b_t"},
	}
}

func (t Type) row() typeRow {
	for _, row := range typeRows() {
		if row.number == t {
			return row
		}
	}
	return typeRow{cpp: "void"}
}

// DType is 0 for a type that no tensor holds.
func (t Type) DType() tensor.DType { return t.row().dtype }

// Cpp is the type in a kernel.
func (t Type) Cpp() string { return t.row().cpp }

func (t Type) String() string {
	if t.DType() == 0 {
		return "a type that aicoresim lacks"
	}
	return t.DType().String()
}

func cppOf(dtype tensor.DType) string {
	rows := typeRows()
	return rows[slices.IndexFunc(rows, func(row typeRow) bool { return row.dtype == dtype })].cpp
}

// A Typing is one combination of types and formats that an operator takes.
type Typing struct{ Inputs, Outputs []Typed }

// Typed is a parameter's part in a typing.
type Typed struct {
	Type   Type
	Format Format
}

// Typings lists the combinations that the simulator's tensors can hold, in the definition's order.
func (p Parameters) Typings() (typings []Typing) {
	all := slices.Concat(p.Inputs, p.Outputs)
	columns := 1
	for _, parameter := range all {
		if !parameter.AnyType {
			columns = max(columns, len(parameter.Types))
		}
	}
	for column := range columns {
		for _, typed := range choices(all, column, nil) {
			typings = append(typings, Typing{typed[:len(p.Inputs)], typed[len(p.Inputs):]})
		}
	}
	return typings
}

// choices continues the types that are chosen for the first parameters, in every way that a column allows.
func choices(all []Parameter, column int, chosen []Typed) (whole [][]Typed) {
	if len(chosen) == len(all) {
		return [][]Typed{chosen}
	}
	p, format := all[len(chosen)], FormatND
	if len(p.Formats) > 0 {
		format = p.Formats[min(column, len(p.Formats)-1)]
	}
	types := p.Types
	if i := slices.IndexFunc(all[:len(chosen)], func(other Parameter) bool { return other.Name == p.TypeFrom }); i >= 0 {
		types = []Type{chosen[i].Type}
	} else if !p.AnyType && len(types) > 0 {
		types = types[min(column, len(types)-1):][:1]
	}
	for _, t := range types {
		if t.DType() != 0 && format.isPlain() || p.Option == Optional {
			whole = append(whole, choices(all, column, append(slices.Clone(chosen), Typed{t, format}))...)
		}
	}
	return whole
}
