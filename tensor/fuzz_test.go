package tensor

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzNpy(f *testing.F)         { fuzzFormat(f, ".npy") }
func FuzzSafetensors(f *testing.F) { fuzzFormat(f, ".safetensors") }

// fuzzFormat checks that a tensor that loads is no larger than its file, and survives being written again.
func fuzzFormat(f *testing.F, extension string) {
	for _, file := range filesOfThePair() {
		if strings.HasSuffix(file.name, extension) && len(file.content) < 1000 {
			f.Add(file.content, file.options.Name)
		}
	}
	for _, file := range badFiles() {
		if strings.HasSuffix(file.name, extension) {
			f.Add(file.content, file.options.Name)
		}
	}
	f.Fuzz(func(t *testing.T, content, name string) {
		x, err := loadText(extension, content, LoadOptions{Name: name})
		if err != nil {
			return
		}
		require.Less(t, x.SizeBytes(), len(content))
		var file bytes.Buffer
		require.NoError(t, Write(&file, extension, x, SaveOptions{}))
		back, err := loadText(extension, file.String(), LoadOptions{})
		require.NoError(t, err)
		require.Equal(t, x.Clone(), back)
		require.Equal(t, x.String(), back.String())
	})
}

func FuzzParseShape(f *testing.F) {
	for _, text := range []string{"", "4x32", "(3,)", "0×281474976710656", "-1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shape, err := ParseShape(text)
		if err != nil {
			return
		}
		require.GreaterOrEqual(t, Must(Placeholder(Float64, shape...)).SizeBytes(), 0)
		back, err := ParseShape(shape.String())
		require.NoError(t, err)
		require.Equal(t, shape, back)
	})
}

// FuzzParse checks that the values that were read print as text that reads as the same values.
func FuzzParse(f *testing.F) {
	for dtype := range Uint64 + 1 {
		f.Add(uint8(dtype), "[1, -2.5e3, nan, -inf]")
		f.Add(uint8(dtype), "0,127")
	}
	f.Fuzz(func(t *testing.T, dtype uint8, text string) {
		x, err := ParseValues(DType(dtype), text)
		if err != nil || x.Elements() > printThreshold {
			return
		}
		back, err := ParseValues(x.DType(), strings.Join(strings.Fields(unbracket(x.String())), ","))
		require.NoError(t, err)
		require.Equal(t, x, back)
	})
}
