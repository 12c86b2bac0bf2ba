package tensor

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/aicoresim/aicoresim/internal/num"
)

// A .npy file is the magic, two bytes of version, the header's length, a Python dict, and the elements.
const (
	npyMagic     = "\x93NUMPY"
	npyAlignment = 64
)

func locateNpy(file *io.SectionReader, _ LoadOptions) (layout, error) {
	dict, end, err := readNpyDict(file)
	if err != nil {
		return layout{}, err
	}
	l, err := parseNpyDict(dict)
	if err != nil {
		return layout{}, err
	}
	l.offset = end
	switch stored := file.Size() - end; {
	case stored < l.sizeBytes():
		return layout{}, fmt.Errorf("the file is truncated: %v takes %d bytes, but %d follow the header",
			l, l.sizeBytes(), stored)
	case stored > l.sizeBytes():
		return layout{}, fmt.Errorf("wrong size: %v takes %d bytes, but %d follow the header; save one array per file",
			l, l.sizeBytes(), stored)
	}
	return l, nil
}

// readNpyDict returns the header's text and the offset at which it ends.
func readNpyDict(file *io.SectionReader) (dict string, end int64, err error) {
	magic, err := readHeader(file, 0, uint64(min(file.Size(), int64(len(npyMagic)))))
	if err != nil {
		return "", 0, err
	}
	if !strings.HasPrefix(npyMagic, string(magic)) {
		return "", 0, errors.New(`not a .npy file: it does not begin with \x93NUMPY`)
	}
	start, err := readHeader(file, 0, 12)
	if err != nil {
		return "", 0, err
	}
	offset, length := int64(12), binary.LittleEndian.Uint32(start[8:])
	switch major, minor := start[6], start[7]; major {
	case 1:
		offset, length = 10, length&0xffff
	case 2, 3:
	default:
		return "", 0, fmt.Errorf("unknown .npy version %d.%d: want 1, 2 or 3", major, minor)
	}
	text, err := readHeader(file, offset, uint64(length))
	return string(text), offset + int64(length), err
}

// parseNpyDict reads a header such as {'descr': '<f2', 'fortran_order': False, 'shape': (2, 3), }.
// Writers differ in the order of keys, in quotes, spaces and trailing commas, and Python 2 wrote sizes as 3L.
func parseNpyDict(dict string) (layout, error) {
	descr, err := npyField(dict, "descr", `u?['"][^'"]*['"]|\[`)
	if err != nil {
		return layout{}, err
	}
	l := layout{bigEndian: strings.Contains(descr, ">")}
	if l.dtype, err = npyDType(strings.Trim(strings.TrimPrefix(descr, "u"), `'"`)); err != nil {
		return layout{}, err
	}
	order, err := npyField(dict, "fortran_order", `True|False`)
	if err != nil {
		return layout{}, err
	}
	l.fortran = order == "True"
	shape, err := npyField(dict, "shape", `\([-\d\s,L]*\)`)
	if err != nil {
		return layout{}, err
	}
	l.shape, err = ParseShape(strings.ReplaceAll(shape, "L", ""))
	return l, err
}

// npyField returns the value of a key, which must match a pattern.
func npyField(dict, key, pattern string) (string, error) {
	match := regexp.MustCompile(`['"]` + key + `['"]\s*:\s*(` + pattern + `)`).FindStringSubmatch(dict)
	if match == nil {
		return "", fmt.Errorf("the header has no valid '%s': %.120q", key, strings.TrimSpace(dict))
	}
	return match[1], nil
}

func npyDType(descr string) (DType, error) {
	code := strings.TrimLeft(descr, "<>|=")
	if t, ok := findDType(func(r num.Row) bool { return r.NPY == code }); ok {
		return t, nil
	}
	what := "elements of an unsupported type"
	switch {
	case code == "b1":
		return Uint8, nil
	case code == "[":
		return 0, errors.New("it holds a structured array: save the one field that is the tensor")
	case strings.HasPrefix(code, "O"):
		return 0, errors.New("it holds Python objects as a pickle, which is never loaded: save an array of numbers")
	case code == "f12" || code == "f16":
		what = "long doubles, whose layout depends on the machine"
	case strings.HasPrefix(code, "c"):
		what = "complex numbers"
	case strings.HasPrefix(code, "U") || strings.HasPrefix(code, "S"):
		what = "text"
	}
	return 0, fmt.Errorf("it holds %s (descr %.20q): convert it to %s", what, descr, num.TypeNames())
}

func npyHeader(t *Tensor, _ SaveOptions) ([]byte, error) {
	order, sizes := "<", joinInts(t.shape, ", ")
	if t.dtype.Size() == 1 {
		order = "|"
	}
	if t.Rank() == 1 {
		sizes += ","
	}
	dict := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", order, t.dtype.row().NPY, sizes)
	header := []byte(npyMagic + "\x01\x00")
	dict += padding(len(header)+2+len(dict)+1, npyAlignment) + "\n"
	return append(binary.LittleEndian.AppendUint16(header, uint16(len(dict))), dict...), nil
}

// padding returns the spaces that bring a length to a multiple of alignment.
func padding(length, alignment int) string {
	return strings.Repeat(" ", (alignment-length%alignment)%alignment)
}
