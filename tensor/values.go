package tensor

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/internal/num"
)

// Of returns a tensor that holds a copy of values, in C order. Without a shape it has rank 1; for rank 0, pass
// Shape{}... as the shape.
func Of[T Element](values []T, shape ...int) (*Tensor, error) {
	x, err := newFor(DTypeOf[T](), len(values), shape)
	if err != nil {
		return nil, err
	}
	copy(x.memory, bytesOf(values))
	return x, nil
}

// FromFloats returns a tensor of values rounded to t, in C order. The shape is as for [Of].
func FromFloats(t DType, values []float64, shape ...int) (*Tensor, error) {
	x, err := newFor(t, len(values), shape)
	if err != nil {
		return nil, err
	}
	cast(x.memory, t, bytesOf(values), Float64)
	return x, nil
}

// ParseValues reads values separated by commas, such as "1,2,3", in C order. The shape is as for [Of].
// Integers are read exactly, floats may be nan or inf, and a value that t cannot hold is an error.
func ParseValues(t DType, text string, shape ...int) (*Tensor, error) {
	var items []string
	if text = unbracket(text); text != "" {
		items = strings.Split(strings.TrimSuffix(text, ","), ",")
	}
	x, err := newFor(t, len(items), shape)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		item = strings.TrimSpace(item)
		err := parseElement(t, x.memory[i*t.Size():][:t.Size()], item)
		if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("value %d, %q, is outside the range of %v", i+1, item, t)
		}
		if err != nil {
			return nil, fmt.Errorf("value %d, %q, is not a valid %v", i+1, item, t)
		}
	}
	return x, nil
}

func parseElement(t DType, dst []byte, item string) error {
	switch {
	case t.IsFloat():
		v, err := strconv.ParseFloat(item, 64)
		num.StoreFloat(num.Type(t), dst, v)
		if !math.IsInf(v, 0) && math.IsInf(num.LoadFloat(num.Type(t), dst), 0) {
			return strconv.ErrRange
		}
		return err
	case t.isUnsigned():
		v, err := strconv.ParseUint(item, 10, 8*t.Size())
		copy(dst, bytesOf([]uint64{v}))
		return err
	default:
		v, err := strconv.ParseInt(item, 10, 8*t.Size())
		copy(dst, bytesOf([]int64{v}))
		return err
	}
}

// newFor returns a tensor with room for exactly count values.
func newFor(t DType, count int, shape Shape) (*Tensor, error) {
	if shape == nil {
		shape = Shape{count}
	}
	if err := shape.check(); err != nil {
		return nil, err
	}
	if shape.Elements() != count {
		return nil, fmt.Errorf("the count of values is %d, but shape %v holds %d", count, shape, shape.Elements())
	}
	return New(t, shape...)
}

// Random returns a tensor of values uniform in [lo, hi). A seed gives the same values on every host.
// Floats have at most float32's precision and range, and integers lie within ±2⁵³.
func Random(t DType, seed uint64, lo, hi float64, shape ...int) (*Tensor, error) {
	if t.valid() && !canDraw(t, lo, hi) {
		return nil, fmt.Errorf("cannot draw %v values from [%g, %g)", t, lo, hi)
	}
	x, err := New(t, shape...)
	if err != nil {
		return nil, err
	}
	if t.IsFloat() {
		// Most of the time goes on the host's page faults, which several threads take side by side.
		elements, threads := x.Elements(), runtime.GOMAXPROCS(0)
		share := max(1<<20, (elements/threads/num.RandomBatch+1)*num.RandomBatch)
		var filling sync.WaitGroup
		for first := 0; first < elements; first += share {
			part := x.memory[first*t.Size() : min(elements, first+share)*t.Size()]
			filling.Go(func() { num.Random(num.Type(t), part, seed, first, float32(lo), float32(hi)) })
		}
		filling.Wait()
		return x, nil
	}
	source := rand.New(rand.NewPCG(seed, 0))
	first, end := int64(math.Ceil(lo)), int64(math.Ceil(hi))
	for element := range slices.Chunk(x.memory, t.Size()) {
		num.StoreInt(num.Type(t), element, first+source.Int64N(end-first))
	}
	return x, nil
}

func canDraw(t DType, lo, hi float64) bool {
	first, last, limit := lo, hi, math.MaxFloat32
	if !t.IsFloat() {
		first, last, limit = math.Ceil(lo), math.Ceil(hi)-1, 1<<53
	}
	return lo < hi && first <= last && first >= max(t.row().Min, -limit) && last <= min(t.row().Max, limit)
}
