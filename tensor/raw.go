package tensor

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A .bin file is what NumPy's tofile writes: little-endian elements in C order, and no header.

func locateRaw(file *io.SectionReader, o LoadOptions) (layout, error) {
	if !o.DType.valid() {
		return layout{}, errors.New("a .bin file has no header, so its element type must be given")
	}
	if o.Shape == nil {
		return layout{}, fmt.Errorf("a .bin file has no header, so its shape must be given; its %d bytes %s",
			file.Size(), countAs(o.DType, file.Size()))
	}
	if err := o.Shape.check(); err != nil {
		return layout{}, err
	}
	l := layout{dtype: o.DType, shape: o.Shape}
	if l.sizeBytes() == file.Size() {
		return l, nil
	}
	hint := countAs(o.DType, file.Size())
	if n := int64(o.Shape.Elements()); n > 0 && file.Size()%n == 0 && slices.Contains([]int64{1, 2, 4, 8}, file.Size()/n) {
		hint = fmt.Sprintf("would fit that shape with a %d-byte type", file.Size()/n)
	}
	return layout{}, fmt.Errorf("wrong size: %v takes %d bytes, but the file has %d, which %s",
		l, l.sizeBytes(), file.Size(), hint)
}

func countAs(t DType, bytes int64) string {
	if bytes%int64(t.Size()) != 0 {
		return fmt.Sprintf("are no whole number of %v elements", t)
	}
	return fmt.Sprintf("hold %d %v elements", bytes/int64(t.Size()), t)
}

func rawHeader(*Tensor, SaveOptions) ([]byte, error) { return nil, nil }
