// Package sequence reads the file that describes calls on one stream. docs/sequences.md has its format.
package sequence

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/aicoresim/aicoresim/cli/internal/stored"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// newestFormat is the version of the file that this package reads.
const newestFormat = 1

// A File is a sequence as it is written. Its paths are from the current folder.
type File struct {
	Format  int
	Tensors map[string]Tensor
	Calls   []Call `toml:"call"`
}

// A Tensor is an input of the whole.
type Tensor struct {
	// Shape and Values are text, as for a flag, or lists of numbers.
	Shape, Values any
	DType, File   string
	Range         []float64
}

// A Call has the keys of run's flags.
type Call struct {
	Name, Op string
	Tensors  map[string]string
	Attr     map[string]any
	Tune     map[string]int
	Cores    int
	Omit     []string
	DType    map[string]string

	Kernel          string
	Define, Include []string
	Out, Format     map[string]string
	InPlace         []string `toml:"in-place"`
}

// Is reports whether a command's argument names a sequence.
func Is(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// Read reads a file. isBuiltIn tells an operator's name from a path.
func Read(path string, isBuiltIn func(op string) bool) (*File, error) {
	f, err := stored.ReadText(path, parse)
	if err != nil {
		return nil, err
	}
	near := func(other string) string {
		if other == "" || filepath.IsAbs(other) {
			return other
		}
		return filepath.Join(filepath.Dir(path), other)
	}
	for name, t := range f.Tensors {
		t.File = near(t.File)
		f.Tensors[name] = t
	}
	for i := range f.Calls {
		c := &f.Calls[i]
		if _, missing := os.Stat(near(c.Op)); !isBuiltIn(c.Op) && c.Op != "" && (missing == nil || strings.ContainsAny(c.Op, `./\`)) {
			c.Op = format.AsPath(near(c.Op))
		}
		for j := range c.Include {
			c.Include[j] = near(c.Include[j])
		}
	}
	return f, nil
}

func parse(r *bufio.Reader) (*File, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var head struct {
		Format int
		Base   any
	}
	switch _ = toml.Unmarshal(text, &head); { // what is wrong shows below
	case head.Base != nil:
		return nil, errors.New("it is a chip file, which goes after --chip")
	case head.Format > newestFormat:
		return nil, fmt.Errorf("it has format %d, from a newer aicoresim; this one reads up to %d", head.Format, newestFormat)
	}
	f := &File{}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		row, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return nil, fmt.Errorf("line %d: a sequence has no key %q there", row, key[len(key)-1])
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := bad.Position()
		lines := strings.Split(string(text), "\n")
		return nil, fmt.Errorf("line %d, %.80q: %w", row, strings.TrimSpace(lines[min(row, len(lines))-1]), err)
	}
	return f, err
}

// Input describes the tensor to a sequence. One from a file may have no shape yet.
func (t Tensor) Input(name string) (in sim.SequenceInput, err error) {
	in.Name = name
	switch {
	case t.Shape == nil && t.File == "" && t.Values == nil:
		return in, errors.New("it needs a shape, values or a file")
	case t.Range != nil && (len(t.Range) != 2 || t.Range[0] >= t.Range[1]):
		return in, errors.New("its range must be two numbers, the lower first")
	case t.Range != nil:
		in.Low, in.High = t.Range[0], t.Range[1]
	}
	if in.Shape, err = tensor.ParseShape(Spell(t.Shape)); err == nil && t.DType != "" {
		in.DType, err = tensor.ParseDType(t.DType)
	}
	return in, err
}

// Step describes the call to a sequence.
func (c Call) Step(op *sim.Operator) (step sim.Step, err error) {
	step = sim.Step{
		Name: c.Name, Op: op, Tune: c.Tune, MaxCores: c.Cores, Omit: c.Omit, Attrs: map[string]any{},
		Tensors: map[string]string{}, Shapes: map[string]tensor.Shape{}, DTypes: map[string]tensor.DType{},
	}
	for name, value := range c.Attr {
		step.Attrs[name] = Spell(value)
	}
	for _, own := range format.SortedKeys(c.Tensors) {
		name, shape, isView := strings.Cut(c.Tensors[own], " as ")
		if step.Tensors[own] = strings.TrimSpace(name); isView {
			if step.Shapes[own], err = tensor.ParseShape(shape); err != nil {
				return step, fmt.Errorf("%s: %w", own, err)
			}
		}
	}
	for _, own := range format.SortedKeys(c.DType) {
		if step.DTypes[own], err = tensor.ParseDType(c.DType[own]); err != nil {
			return step, fmt.Errorf("%s: %w", own, err)
		}
	}
	return step, nil
}

// Spell gives a value, a list of them, or none, as a flag has it.
func Spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		return strings.Join(format.Texts(value), ",")
	}
	return fmt.Sprint(value)
}
