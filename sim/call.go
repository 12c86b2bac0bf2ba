package sim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"go.uber.org/zap"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Call is the arguments of one use of an [Operator].
type Call struct {
	// Tensors has the inputs and outputs by name. One that is absent is a null tensor.
	Tensors map[string]*tensor.Tensor
	// Attrs that are absent take their defaults.
	Attrs map[string]any
	// Tune replaces the choices that Tiling would make.
	Tune map[string]int
	// MaxCores, if above 0, is the most blocks to launch.
	MaxCores int
	// PastLimits launches a call that a documented UB limit refuses, to see whether and where it really overflows.
	PastLimits bool
	// LikeVendor asks Tiling for the design that stands in for the vendor's kernel, if that is not its own choice.
	LikeVendor bool
}

// Bool returns an attribute whose default is a bool.
func (c *Call) Bool(attr string) bool { return attrOf[bool](c, attr) }

// Int returns an attribute whose default is an int.
func (c *Call) Int(attr string) int { return attrOf[int](c, attr) }

// Float returns an attribute whose default is a float64.
func (c *Call) Float(attr string) float64 { return attrOf[float64](c, attr) }

// A misuse is the panic of an accessor that an operator calls wrongly. Its caller gets it as an error with the line.
type misuse struct{ error }

func attrOf[T any](c *Call, name string) T {
	value, declared := c.Attrs[name]
	if !declared {
		panic(misuse{fmt.Errorf("the attribute %q is not among %q", name, slices.Sorted(maps.Keys(c.Attrs)))})
	}
	typed, ok := value.(T)
	if !ok {
		panic(misuse{fmt.Errorf("the attribute %q is read as %T, but its Default makes it %T", name, typed, value)})
	}
	return typed
}

// normalised checks the call's names, and returns a copy that has every attribute and no nil tensor.
func (op *Operator) normalised(call Call) (*Call, error) {
	c := &Call{Tensors: map[string]*tensor.Tensor{}, Attrs: map[string]any{}, Tune: maps.Clone(call.Tune),
		MaxCores: call.MaxCores, PastLimits: call.PastLimits, LikeVendor: call.LikeVendor}
	if c.MaxCores < 0 {
		return nil, fmt.Errorf("the number of cores is %d; it must be 1 or more", c.MaxCores)
	}
	for _, name := range slices.Sorted(maps.Keys(call.Tensors)) {
		if err := op.checkTensorName(name); err != nil {
			return nil, err
		}
		if t := call.Tensors[name]; t != nil {
			c.Tensors[name] = t
		}
	}
	for _, a := range op.Attrs {
		if !a.Required {
			c.Attrs[a.Name] = a.Default
		}
	}
	for _, name := range slices.Sorted(maps.Keys(call.Attrs)) {
		text := fmt.Sprint(call.Attrs[name])
		if f, ok := call.Attrs[name].(float64); ok { // as JSON makes every number
			text = strconv.FormatFloat(f, 'f', -1, 64)
		}
		var err error
		if c.Attrs[name], err = op.ParseAttr(name, text); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Tune)) {
		t, err := op.tuning(name)
		if err != nil {
			return nil, err
		}
		if v := c.Tune[name]; v < t.Min || v > t.Max {
			return nil, fmt.Errorf("tuning %s is %d; it must be %d to %d", name, v, t.Min, t.Max)
		}
	}
	return c, nil
}

func (op *Operator) tuning(name string) (Tuning, error) {
	return find(op, "tuning", op.Tunings, name, func(t Tuning) string { return t.Name })
}

func (op *Operator) checkTensorName(name string) error {
	_, err := find(op, "tensor", op.tensorNames(), name, func(name string) string { return name })
	return err
}

// A TilingContext is what an operator's Tiling function decides from.
type TilingContext struct {
	*Call
	Chip *chip.Chip
	Log  *zap.Logger

	op     *Operator
	chosen map[string]int
}

// Tuning returns the caller's value for one of the operator's Tunings, or else the given one. The report says which
// was used.
func (c *TilingContext) Tuning(name string, otherwise int) int {
	if _, err := c.op.tuning(name); err != nil {
		panic(misuse{err})
	}
	value, tuned := c.Tune[name]
	if !tuned {
		value = otherwise
	}
	c.chosen[name] = value
	return value
}

// Cores is the most blocks of a kernel type that the chip can run at a time and the caller allows.
func (c *TilingContext) Cores(t KernelType) int {
	if c.MaxCores > 0 {
		return min(c.MaxCores, t.Cores(c.Chip))
	}
	return t.Cores(c.Chip)
}
