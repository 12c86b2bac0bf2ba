package tensor

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The values 1 and -2.5, encoded by hand.
const (
	pairF16  = "\x00\x3c\x00\xc1"
	pairBF16 = "\x80\x3f\x20\xc0"
	pairF32  = "\x00\x00\x80\x3f\x00\x00\x20\xc0"
	pairF64  = "\x00\x00\x00\x00\x00\x00\xf0\x3f\x00\x00\x00\x00\x00\x00\x04\xc0"
)

func npyFile(version byte, dict, data string) string {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(dict)))
	if version == 1 {
		length = length[:2]
	}
	return "\x93NUMPY" + string([]byte{version, 0}) + string(length) + dict + data
}

func npyOf(descr, shape, data string) string {
	return npyFile(1, fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", descr, shape), data)
}

func safetensorsFile(header, data string) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + data
}

func safetensorsOf(dtype, shape, offsets, data string) string {
	return safetensorsFile(fmt.Sprintf(`{"x":{"dtype":%q,"shape":%s,"data_offsets":%s}}`, dtype, shape, offsets), data)
}

func twoTensors() string {
	return safetensorsFile(`{"__metadata__":{"format":"pt"},"a":{"dtype":"F8_E4M3","shape":[1],"data_offsets":[0,1]},`+
		`"权重":{"dtype":"BF16","shape":[2],"data_offsets":[1,5]}}  `, "\x00"+pairBF16)
}

func loadText(name, content string, o LoadOptions) (*Tensor, error) {
	return load(io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), name, o)
}

type goodFile struct {
	name, content string
	options       LoadOptions
	dtype         DType
}

// filesOfThePair returns the pair in every form.
func filesOfThePair() []goodFile {
	const dict = "{'descr': '<f2', 'fortran_order': False, 'shape': (2,), }"
	none, zeros := LoadOptions{}, strings.Repeat("\x00", 6)
	return []goodFile{
		{"version1.npy", npyFile(1, dict, pairF16), none, Float16},
		{"version2.npy", npyFile(2, dict+strings.Repeat(" ", 1<<16), pairF16), none, Float16},
		{"version3.NPY", npyFile(3, dict, pairF16), none, Float16},
		{"terse.npy", npyFile(1, `{"shape":(2),"fortran_order":True,"descr":"=f2"}`, pairF16), none, Float16},
		{"python2.npy", npyFile(1, "{u'descr': u'<f2', u'fortran_order': False, u'shape': (2L,)}", pairF16), none, Float16},
		{"f4.npy", npyOf("<f4", "(2,)", pairF32), none, Float32},
		{"f8.npy", npyOf("<f8", "(2,)", pairF64), none, Float64},
		{"big-f2.npy", npyOf(">f2", "(2,)", "\x3c\x00\xc1\x00"), none, Float16},
		{"big-f4.npy", npyOf(">f4", "(2,)", "\x3f\x80\x00\x00\xc0\x20\x00\x00"), none, Float32},
		{"big-f8.npy", npyOf(">f8", "(2,)", "\x3f\xf0"+zeros+"\xc0\x04"+zeros), none, Float64},
		{"bf16.npy", npyOf("<V2", "(2,)", pairBF16), none, BFloat16},
		{"bf16-saved-again.npy", npyOf("|V2", "(2,)", pairBF16), none, BFloat16},
		{"lone.SafeTensors", safetensorsOf("F32", "[2]", "[0,8]", pairF32), none, Float32},
		{"picked.safetensors", twoTensors(), LoadOptions{Name: "权重"}, BFloat16},
		{"raw.BIN", pairF16, LoadOptions{DType: Float16, Shape: Shape{2}}, Float16},
	}
}

func TestEveryFormGivesTheSameValues(t *testing.T) {
	for _, f := range filesOfThePair() {
		x, err := loadText(f.name, f.content, f.options)
		require.NoError(t, err, f.name)
		assert.Equal(t, f.dtype, x.DType(), f.name)
		assert.Equal(t, Shape{2}, x.Shape(), f.name)
		assert.Equal(t, []float64{1, -2.5}, x.Floats(), f.name)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, f := range filesOfThePair() {
		for n := 1; n < min(len(f.content), 200); n++ {
			_, err := loadText(f.name, f.content[:n], f.options)
			require.Regexp(t, "truncated|wrong size", err, "%s cut to %d bytes", f.name, n)
		}
	}
}

func TestNpyShapesAndIntegers(t *testing.T) {
	for want, content := range map[string]string{
		"int16 of shape scalar: -2":   npyOf(">i2", "()", "\xff\xfe"),
		"uint32 of shape 1: [258]":    npyOf("<u4", "(1,)", "\x02\x01\x00\x00"),
		"uint8 of shape 1x2: [[1 0]]": npyOf("|b1", "(1, 2)", "\x01\x00"),
		"int64 of shape 3x0: []":      npyOf("<i8", "(3, 0)", ""),
	} {
		x, err := loadText("x.npy", content, LoadOptions{})
		require.NoError(t, err)
		assert.Equal(t, want, x.describe()+": "+x.String())
	}
}

func TestFortranOrderIsKeptAsStrides(t *testing.T) {
	const dict = "{'descr': '|i1', 'fortran_order': True, 'shape': (2, 2, 3)}"
	x, err := loadText("x.npy", npyFile(1, dict, "\x00\x06\x03\x09\x01\x07\x04\x0a\x02\x08\x05\x0b"), LoadOptions{})
	require.NoError(t, err)
	assert.False(t, x.IsContiguous())
	assert.Equal(t, counting(Int8, 2, 2, 3), x.Contiguous())
}

type badFile struct {
	name, content string
	options       LoadOptions
	cause         string
}

func badFiles() []badFile {
	none, pair := LoadOptions{}, LoadOptions{DType: Float16, Shape: Shape{2}}
	return []badFile{
		{"x.txt", "1 2", none, "must end in .npy, .safetensors or .bin"},
		{"x.pt", "PK\x03\x04archive", none, "zip archive, as torch.save and numpy.savez write"},
		{"x.npy", "PK\x03\x04archive", none, "zip archive"},
		{"pytorch_model.bin", "PK\x03\x04archive", pair, "zip archive"},
		{"x.npy", "\x80\x04\x95\x10\x00\x00", none, "pickle, which is never loaded"},
		{"x.npy.gz", "\x1f\x8b\x08\x00", none, "gzip"},
		{"x.safetensors", "version https://git-lfs", none, "Git LFS pointer"},
		{"x.bin", npyOf("<f2", "(2,)", pairF16), pair, "seems to be a .npy file"},
		{"x.npy", twoTensors(), none, "seems to be a .safetensors file"},

		{"x.npy", "", none, "the file is empty"},
		{"x.npy", "1,2", none, "not a .npy file"},
		{"x.npy", npyFile(4, "{}", ""), none, "unknown .npy version 4.0"},
		{"x.npy", "\x93NUMPY\x02\x00\xff\xff\xff\xff", none, "header of 4294967295 bytes is above the limit"},
		{"x.npy", npyFile(1, "{'descr': '<f2', 'shape': (2,)}", pairF16), none, "no valid 'fortran_order'"},
		{"x.npy", npyFile(1, "{'descr': [('a', '<f2')], 'shape': (2,)}", pairF16), none, "structured array"},
		{"x.npy", npyOf("|O", "(1,)", "\x80\x04"), none, "Python objects as a pickle"},
		{"x.npy", npyOf("<f16", "(0,)", ""), none, "long doubles"},
		{"x.npy", npyOf("<c8", "(1,)", pairF32), none, "complex numbers"},
		{"x.npy", npyOf("<U1", "(2,)", pairF32), none, "holds text"},
		{"x.npy", npyOf("<V1", "(1,)", "\x00"), none, `unsupported type (descr "<V1")`},
		{"x.npy", npyOf("<f2", "(-2,)", pairF16), none, "negative size"},
		{"x.npy", npyOf("<f2", "(4294967296, 4294967296)", ""), none, "above the limit"},
		{"x.npy", npyOf("<f2", "(1000000, 1000000)", pairF16), none, "truncated"},
		{"x.npy", npyOf("<f2", "(1,)", pairF16), none, "takes 2 bytes, but 4 follow the header"},

		{"x.safetensors", twoTensors(), none, `holds 2 tensors, so one must be named: "a", "权重"`},
		{"x.safetensors", twoTensors(), LoadOptions{Name: "权"}, `no tensor "权", but "权重", "a"`},
		{"x.safetensors", twoTensors(), LoadOptions{Name: "a"}, `tensor "a": type "F8_E4M3" is not supported`},
		{"x.safetensors", safetensorsFile("{}", ""), none, "holds no tensor"},
		{"x.safetensors", safetensorsFile("{x", ""), none, "not valid JSON"},
		{"x.safetensors", "\xff\xff\xff\xff\xff\xff\xff\xff{}", none, "above the limit"},
		{"x.safetensors", safetensorsOf("F16", "null", "[0,2]", pairF16), none, "no valid dtype, shape and data_offsets"},
		{"x.safetensors", safetensorsOf("F16", "[-2]", "[0,4]", pairF16), none, "negative size"},
		{"x.safetensors", safetensorsOf("F16", "[2]", "[-2,2]", pairF16), none, "data_offsets are [-2, 2]"},
		{"x.safetensors", safetensorsOf("F32", "[2]", "[0,4]", pairF16), none, "float32 of shape 2 takes 8 bytes"},

		{"x.bin", pairF16, none, "element type must be given"},
		{"x.bin", pairF16, LoadOptions{DType: Float16}, "shape must be given; its 4 bytes hold 2 float16 elements"},
		{"x.bin", pairF32, pair, "takes 4 bytes, but the file has 8, which would fit that shape with a 4-byte type"},
		{"x.bin", "\x00\x00\x00", pair, "no whole number of float16 elements"},
		{"x.bin", pairF16, LoadOptions{DType: Float16, Shape: Shape{-1, -2}}, "negative size"},
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	for _, f := range badFiles() {
		assert.ErrorContains(t, errorOf(loadText(f.name, f.content, f.options)), f.cause)
	}
	dir := t.TempDir()
	assert.ErrorIs(t, errorOf(Load(filepath.Join(dir, "none.npy"), LoadOptions{})), fs.ErrNotExist)
	assert.ErrorContains(t, errorOf(Load(dir, LoadOptions{})), dir+": it is a directory")
}

func TestLongListsOfNamesAreCut(t *testing.T) {
	names := strings.Split("abcdefghijklmn", "")
	assert.Equal(t, `"n", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k" and 2 more`, listNames(names, "N"))
}

func TestWrittenBytes(t *testing.T) {
	x := Must(Of([]BF16{NewBF16(1), NewBF16(-2.5)}))
	dict := fmt.Sprintf("%-117s\n", "{'descr': '<V2', 'fortran_order': False, 'shape': (2,), }")
	for name, want := range map[string]string{
		"x.npy":         npyFile(1, dict, pairBF16),
		"x.safetensors": safetensorsFile(`{"x":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]}} `, pairBF16),
		"x.bin":         pairBF16,
	} {
		var file bytes.Buffer
		require.NoError(t, Write(&file, name, x, SaveOptions{Name: "x"}))
		assert.Equal(t, want, file.String())
	}
}

func TestSaveThenLoad(t *testing.T) {
	dir := t.TempDir()
	for dtype := Float16; dtype <= Uint64; dtype++ {
		strided := Must(Must(Random(dtype, 1, 0, 100, 70, 90)).Transpose(0, 1))
		for i, x := range []*Tensor{counting(dtype), counting(dtype, 2, 0), strided} {
			for _, extension := range []string{".npy", ".SAFETENSORS", ".Bin"} {
				path := filepath.Join(dir, fmt.Sprint("输出 a=b,", dtype, i, extension))
				require.NoError(t, Save(path, x, SaveOptions{}))
				back, err := Load(path, LoadOptions{DType: dtype, Shape: x.Shape()})
				require.NoError(t, err)
				require.Equal(t, x.Clone(), back, path)
			}
		}
	}
}

func TestFailedSaveLeavesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.safetensors")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	assert.ErrorIs(t, Save(path, Must(Placeholder(Float16, 2)), SaveOptions{}), errNoData)
	assert.ErrorContains(t, Save(path, counting(Int8, 2), SaveOptions{Name: "__metadata__"}), "reserves")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))

	assert.ErrorContains(t, Write(io.Discard, "x.pt", Must(New(Int8, 1)), SaveOptions{}), "x.pt: the name of a tensor file must end in")
}

func TestLoadHoldsOneCopy(t *testing.T) {
	const size = 4 << 20
	path := filepath.Join(t.TempDir(), "x.npy")
	content := npyFile(1, "{'descr': '>f4', 'fortran_order': True, 'shape': (1024, 1024)}", strings.Repeat("\x00", size))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, errorOf(Load(path, LoadOptions{})))
	runtime.ReadMemStats(&after)
	assert.InEpsilon(t, size, after.TotalAlloc-before.TotalAlloc, 0.25)
}
