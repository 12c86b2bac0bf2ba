package tensor

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/internal/num"
)

// A .safetensors file is the header's length, a JSON object with an entry per tensor, and their elements.
const (
	safetensorsLengthBytes = 8
	safetensorsMetadata    = "__metadata__"
)

type safetensorsEntry struct {
	DType   string   `json:"dtype"`
	Shape   Shape    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // begin and end, from the end of the header
}

func locateSafetensors(file *io.SectionReader, o LoadOptions) (layout, error) {
	entries, end, err := readSafetensorsEntries(file)
	if err != nil {
		return layout{}, err
	}
	names := slices.Sorted(maps.Keys(entries))
	for _, name := range names {
		if needed, stored := entries[name].Offsets[1], file.Size()-end; needed > stored {
			return layout{}, fmt.Errorf("the file is truncated: tensor %q needs %d bytes after the header, but %d follow it",
				name, needed, stored)
		}
	}
	name, err := pickName(names, o.Name)
	if err != nil {
		return layout{}, err
	}
	l, err := entries[name].layout()
	if err != nil {
		return layout{}, fmt.Errorf("tensor %q: %w", name, err)
	}
	l.offset += end
	return l, nil
}

// readSafetensorsEntries returns the header's tensors and the offset at which it ends.
func readSafetensorsEntries(file *io.SectionReader) (entries map[string]safetensorsEntry, end int64, err error) {
	start, err := readHeader(file, 0, safetensorsLengthBytes+1)
	if err != nil {
		return nil, 0, err
	}
	if start[safetensorsLengthBytes] != '{' {
		return nil, 0, errors.New("not a .safetensors file: it has no JSON header")
	}
	text, err := readHeader(file, safetensorsLengthBytes, binary.LittleEndian.Uint64(start))
	if err != nil {
		return nil, 0, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, 0, fmt.Errorf("the header is not valid JSON: %w", err)
	}
	delete(fields, safetensorsMetadata)
	entries = make(map[string]safetensorsEntry, len(fields))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var e safetensorsEntry
		if json.Unmarshal(fields[name], &e) != nil || e.Shape == nil {
			return nil, 0, fmt.Errorf("tensor %q has no valid dtype, shape and data_offsets: %.120q", name, fields[name])
		}
		entries[name] = e
	}
	return entries, safetensorsLengthBytes + int64(len(text)), nil
}

func (e safetensorsEntry) layout() (layout, error) {
	t, ok := findDType(func(r num.Row) bool { return r.Safetensors == e.DType })
	if e.DType == "BOOL" {
		t = Uint8
	} else if !ok {
		return layout{}, fmt.Errorf("type %.20q is not supported: convert it to %s", e.DType, num.TypeNames())
	}
	if err := e.Shape.check(); err != nil {
		return layout{}, err
	}
	begin, end := e.Offsets[0], e.Offsets[1]
	l := layout{dtype: t, shape: e.Shape, offset: begin}
	if begin < 0 || end < begin || end-begin != l.sizeBytes() {
		return layout{}, fmt.Errorf("wrong size: %v takes %d bytes, but its data_offsets are [%d, %d]",
			l, l.sizeBytes(), begin, end)
	}
	return l, nil
}

func pickName(names []string, wanted string) (string, error) {
	switch {
	case len(names) == 0:
		return "", errors.New("it holds no tensor")
	case slices.Contains(names, wanted):
		return wanted, nil
	case wanted == "" && len(names) == 1:
		return names[0], nil
	case wanted == "":
		return "", fmt.Errorf("it holds %d tensors, so one must be named: %s", len(names), listNames(names, ""))
	default:
		return "", fmt.Errorf("it has no tensor %q, but %s", wanted, listNames(names, wanted))
	}
}

// listNames quotes the first few of a checkpoint's many names, beginning with those that contain like.
func listNames(names []string, like string) string {
	const most = 12
	var alike, others []string
	for _, name := range names {
		if strings.Contains(strings.ToLower(name), strings.ToLower(like)) {
			alike = append(alike, strconv.Quote(name))
		} else {
			others = append(others, strconv.Quote(name))
		}
	}
	list := strings.Join(append(alike, others...)[:min(len(names), most)], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

func safetensorsHeader(t *Tensor, o SaveOptions) ([]byte, error) {
	if o.Name == safetensorsMetadata {
		return nil, fmt.Errorf("the format reserves the name %s", safetensorsMetadata)
	}
	entry := safetensorsEntry{t.dtype.row().Safetensors, t.Shape(), [2]int64{0, int64(t.SizeBytes())}}
	text, err := json.Marshal(map[string]safetensorsEntry{cmp.Or(o.Name, "tensor"): entry})
	text = append(text, padding(len(text), safetensorsLengthBytes)...)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), err
}
