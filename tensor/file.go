package tensor

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/safefile"
)

// LoadOptions supplies what a file leaves open. A format ignores the options that it does not need.
type LoadOptions struct {
	// Name picks a tensor of a .safetensors file. A file with one tensor needs none.
	Name string
	// DType and Shape describe a .bin file, which needs both. Rank 0 is Shape{}, not nil.
	DType DType
	Shape Shape
}

// SaveOptions holds what a file stores beside the tensor.
type SaveOptions struct {
	// Name is the tensor's name in a .safetensors file. The default is "tensor".
	Name string
}

// A format is a header followed by the elements without gaps, so only headers differ.
type format struct {
	// locate reads the header. It checks that the tensor's bytes lie within the file.
	locate func(file *io.SectionReader, o LoadOptions) (layout, error)
	header func(t *Tensor, o SaveOptions) ([]byte, error)
}

// layout says where and how a file stores a tensor.
type layout struct {
	dtype              DType
	shape              Shape
	offset             int64
	fortran, bigEndian bool
}

func (l layout) sizeBytes() int64 { return int64(l.shape.Elements() * l.dtype.Size()) }

func (l layout) String() string { return describe(l.dtype, l.shape) }

func formatOf(path string) (format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".npy":
		return format{locateNpy, npyHeader}, nil
	case ".safetensors":
		return format{locateSafetensors, safetensorsHeader}, nil
	case ".bin":
		return format{locateRaw, rawHeader}, nil
	default:
		return format{}, errors.New("the name of a tensor file must end in .npy, .safetensors or .bin")
	}
}

// Load reads a .npy, .safetensors or raw .bin file, by its extension in any letter case.
// It reads only the tensor asked for, straight into its memory. Booleans load as uint8.
func Load(path string, o LoadOptions) (*Tensor, error) {
	t, err := loadFile(path, o)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // It would repeat the path.
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func loadFile(path string, o LoadOptions) (*Tensor, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is a directory, a pipe or a device, not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return load(io.NewSectionReader(file, 0, info.Size()), path, o)
}

func load(file *io.SectionReader, name string, o LoadOptions) (*Tensor, error) {
	f, err := formatOf(name)
	if err != nil {
		return nil, withRealKind(err, file, name)
	}
	l, err := f.locate(file, o)
	if err != nil {
		return nil, withRealKind(err, file, name)
	}
	t, err := New(l.dtype, l.shape...)
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, l.offset, l.sizeBytes()), t.memory); err != nil {
		return nil, err
	}
	if l.bigEndian {
		swapBytes(t.memory, l.dtype.Size())
	}
	if l.fortran {
		t = t.reversed()
		t.strides = t.shape.strides()
		t = t.reversed()
	}
	return t, nil
}

func swapBytes(memory []byte, size int) {
	for element := range slices.Chunk(memory, size) {
		slices.Reverse(element)
	}
}

// readHeader returns n bytes at an offset, where n may come from a damaged file.
func readHeader(file *io.SectionReader, offset int64, n uint64) ([]byte, error) {
	if file.Size() == 0 {
		return nil, errors.New("the file is empty")
	}
	if n > maxHeaderBytes {
		return nil, fmt.Errorf("a header of %d bytes is above the limit of %d", n, maxHeaderBytes)
	}
	if offset+int64(n) > file.Size() {
		return nil, fmt.Errorf("the file is truncated: it ends inside its header, after %d bytes", file.Size())
	}
	header := make([]byte, n)
	_, err := io.ReadFull(io.NewSectionReader(file, offset, int64(n)), header)
	return header, err
}

// Save writes a .npy, .safetensors or raw .bin file, by its extension in any letter case, little-endian and in C order.
// If it fails, an existing file is unchanged.
func Save(path string, t *Tensor, o SaveOptions) error {
	file, err := safefile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := Write(file, path, t, o); err != nil {
		return err
	}
	return file.Commit()
}

// Write sends to w what [Save] would store in a file of that name.
func Write(w io.Writer, name string, t *Tensor, o SaveOptions) error {
	header, err := headerFor(name, t, o)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	_, _ = buffered.Write(header) // A bufio.Writer keeps its first error.
	for chunk := range t.chunks(0, t.Elements()) {
		if _, err := buffered.Write(chunk); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

func headerFor(name string, t *Tensor, o SaveOptions) ([]byte, error) {
	f, err := formatOf(name)
	if err != nil {
		return nil, err
	}
	if t == nil || !t.HasData() {
		return nil, errNoData
	}
	return f.header(t, o)
}
