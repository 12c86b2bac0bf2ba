package opdef

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Attr is an attribute. include/aicoresim/op/definition.h explains its fields.
type Attr struct {
	Name      string
	Option    Option
	Kind      string
	Preset    string
	HasPreset bool
}

// Default is the attribute's as a bool, an int or a float64. That of a list or a string is text.
func (a Attr) Default() any {
	switch a.Kind {
	case "Bool":
		return a.Preset == "1"
	case "Int":
		whole, _ := strconv.Atoi(a.Preset) // 0 without a preset
		return whole
	case "Float":
		narrow, _ := strconv.ParseFloat(a.Preset, 32)
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(narrow, 'g', -1, 32), 64)
		return shortest
	}
	return a.Preset
}

// A Call is one use of an operator, for its host code.
type Call struct {
	Operator *Operator
	// Inputs and Outputs have the tensors of each parameter.
	Inputs, Outputs [][]Tensor
	// Attrs are in the definition's order.
	Attrs []any
}

// A Tensor has Data only if the host code reads it.
type Tensor struct {
	Typed
	Shape tensor.Shape
	Data  []byte
}

type encoder []byte

func (e *encoder) number(n int)   { *e = binary.LittleEndian.AppendUint64(*e, uint64(n)) }
func (e *encoder) bytes(b []byte) { e.number(len(b)); *e = append(*e, b...) }

// Encode returns the call as the driver reads it.
func (c *Call) Encode() ([]byte, error) {
	var e encoder
	e.bytes([]byte(c.Operator.Type))
	for _, side := range [][][]Tensor{c.Inputs, c.Outputs} {
		e.number(len(side))
		for _, tensors := range side {
			e.number(len(tensors))
			for _, t := range tensors {
				e.tensor(t)
			}
		}
	}
	e.number(len(c.Attrs))
	for i, attr := range c.Operator.Attrs {
		if err := e.attr(attr.Kind, fmt.Sprint(c.Attrs[i])); err != nil {
			return nil, fmt.Errorf("attribute %s: %w", attr.Name, err)
		}
	}
	return e, nil
}

func (e *encoder) tensor(t Tensor) {
	e.number(int(t.Type))
	e.number(int(t.Format))
	e.number(len(t.Shape))
	for _, size := range t.Shape {
		e.number(size)
	}
	e.bytes(t.Data)
}

func (e *encoder) attr(kind, text string) error {
	item, isList := strings.CutPrefix(kind, "List")
	dtype := map[string]tensor.DType{"Bool": tensor.Uint8, "Int": tensor.Int64, "Float": tensor.Float32}[item]
	data, count := append([]byte(text), 0), 0
	if dtype != 0 && text != "" {
		var err error
		if data, err = Bytes(dtype, text); err != nil {
			return err
		}
		count = len(data) / dtype.Size()
	}
	if isList {
		e.number(1)
	} else {
		e.number(0)
	}
	e.number(count)
	e.bytes(data)
	return nil
}

// Bytes are those of some numbers, which commas part. true and false are 1 and 0.
func Bytes(dtype tensor.DType, text string) ([]byte, error) {
	values, err := tensor.ParseValues(dtype, strings.NewReplacer("true", "1", "false", "0").Replace(text))
	if err != nil {
		return nil, err
	}
	return values.Bytes(), nil
}

// Put sets a field of a struct from text.
func Put(data []byte, field symbols.Field, text string) error {
	value, err := Bytes(field.Type.DType, text)
	if count := field.Type.Count(); err == nil && len(value) != count*field.Type.Bytes {
		err = fmt.Errorf("it takes %d numbers, not %q", count, text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", field.Name, err)
	}
	copy(data[field.OffsetBytes:], value)
	return nil
}

// NumberText is an element as JSON, which has infinities and NaN only as text.
func NumberText(dtype tensor.DType, element []byte) string {
	t := num.Type(dtype)
	switch {
	case t == num.U64:
		return strconv.FormatUint(uint64(num.LoadInt(num.S64, element)), 10)
	case !t.IsFloat():
		return strconv.FormatInt(num.LoadInt(t, element), 10)
	}
	value := num.LoadFloat(t, element)
	text := strconv.FormatFloat(value, 'g', -1, max(32, 8*t.Size()))
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return strconv.Quote(text)
	}
	return text
}

// Inferred is the answer of the inference functions.
type Inferred struct {
	Done    bool
	Outputs []struct {
		Type  Type
		Shape tensor.Shape
	}
}

// Tiled is the answer of the tiling function.
type Tiled struct {
	Done           bool
	Key            uint64
	Blocks         int
	WorkspaceBytes int
	// NeedsAtomic asks for the outputs to start at 0.
	NeedsAtomic bool
	Data        []byte
	// Mangled is the type of the data, if the driver could tell.
	Mangled string
}
