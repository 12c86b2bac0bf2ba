package sim

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Arg is a tensor that a launch has in GM. The kernel finds it by name, with [ascendc.Global].
type Arg struct {
	name   string
	tensor *tensor.Tensor
	role   memory.Role
}

// In is a tensor that the kernel only reads.
func In(name string, t *tensor.Tensor) Arg { return Arg{name, t, memory.Input} }

// Out is a tensor of which the kernel must write every element. What it holds before counts as never written.
func Out(name string, t *tensor.Tensor) Arg { return Arg{name, t, memory.Output} }

// InOut is a tensor that the kernel updates in place.
func InOut(name string, t *tensor.Tensor) Arg { return Arg{name, t, memory.InOut} }

// Workspace is scratch of any type, which the kernel finds with [ascendc.GetUserWorkspace]. It too starts as never
// written.
func Workspace(t *tensor.Tensor) Arg { return Arg{"workspace", t, memory.Workspace} }

func (a Arg) isRead() bool { return a.role == memory.Input || a.role == memory.InOut }

// isAliasOf finds two arguments that share memory on the host, but would lie apart in GM and so hide their races. A
// strided one is packed first, as on a chip, so it may well share memory with an input or be one.
func (a Arg) isAliasOf(b Arg) bool {
	aWritten, bWritten := a.role != memory.Input, b.role != memory.Input
	inPlace := a.tensor.IsContiguous() && b.tensor.IsContiguous()
	return (aWritten && bWritten || inPlace && (aWritten || bWritten)) && a.tensor.Overlaps(b.tensor)
}

func (d *Device) checkArgs(args []Arg, timingOnly bool) error {
	bytes := 0
	for i, a := range args {
		switch {
		case a.tensor == nil:
			return fmt.Errorf("tensor %q is nil", a.name)
		case !timingOnly && !a.tensor.HasData():
			return fmt.Errorf("tensor %q has no data, which only a timing-only run can do without", a.name)
		case slices.ContainsFunc(args[:i], func(b Arg) bool { return b.name == a.name }):
			return fmt.Errorf("two tensors are named %q", a.name)
		}
		if j := slices.IndexFunc(args[:i], a.isAliasOf); j >= 0 {
			return fmt.Errorf("%q and %q are the same memory, in whole or in part, and one is written: pass it once, with InOut, or pass a Clone", args[j].name, a.name)
		}
		bytes += a.tensor.SizeBytes()
	}
	return d.checkGM(bytes)
}

// unknownGMBytes stands in for the GM of a chip whose size is not known.
const unknownGMBytes = 1 << 40

func (d *Device) checkGM(bytes int) error {
	limit := d.chip.GMBytes
	if limit == 0 {
		limit = unknownGMBytes
	}
	if bytes > limit {
		return fmt.Errorf("the tensors take %d B, but %s has %d B of GM", bytes, d.chip.Name, limit)
	}
	return nil
}

// A mode says how much of the values a pass over the kernel computes.
type mode uint8

const (
	timingOnly    mode = iota
	privateValues      // on copies, because the caller's tensors must not change
	values
)

// upload lays the arguments out in GM. download copies back the results that had to be packed.
func upload(args []Arg, m mode) (gm *memory.Global, download func() error, err error) {
	gm = &memory.Global{}
	var packed [][2]*tensor.Tensor
	for _, a := range args {
		t, err := a.inGM(m)
		if err != nil {
			return nil, nil, err
		}
		var data []byte
		if t != nil {
			if data = t.Bytes(); m == values && t != a.tensor && a.role != memory.Input {
				packed = append(packed, [2]*tensor.Tensor{a.tensor, t})
			}
		}
		gm.Allocate(a.name, a.tensor.DType(), a.role, a.tensor.SizeBytes(), data)
	}
	return gm, func() error {
		for _, pair := range packed {
			if err := pair[0].CopyFrom(pair[1]); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// inGM returns the contiguous tensor that the kernel works on, or nil if it gets no values.
func (a Arg) inGM(m mode) (*tensor.Tensor, error) {
	t := a.tensor
	switch {
	case m == timingOnly && (!a.isRead() || t.DType().IsFloat() || !t.HasData()):
		return nil, nil
	case m == privateValues && !a.isRead():
		return fresh(t.DType(), t.Shape()...)
	case !t.HasData():
		return nil, fmt.Errorf("%w, and %q has none", ErrNeedsValues, a.name)
	case t.IsContiguous() && (m != privateValues || a.role == memory.Input):
		return t, nil
	}
	own, err := tensor.New(t.DType(), t.Shape()...)
	if err != nil {
		return nil, err
	}
	return own, own.CopyFrom(t)
}

// fresh returns a tensor as a chip hands one out: zeros would hide a kernel that relies on them.
func fresh(dtype tensor.DType, shape ...int) (*tensor.Tensor, error) {
	t, err := tensor.New(dtype, shape...)
	if err == nil {
		memory.FillWithJunk(t.Bytes())
	}
	return t, err
}
