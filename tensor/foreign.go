package tensor

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// otherKinds are the files that people have in hand when they want a tensor, by their first bytes.
var otherKinds = []struct{ magic, advice string }{
	{"PK\x03\x04", "a zip archive, as torch.save and numpy.savez write: " + resave},
	{"\x80\x02", pickle},
	{"\x80\x03", pickle},
	{"\x80\x04", pickle},
	{"\x80\x05", pickle},
	{"\x1f\x8b\x08", "compressed with gzip: unpack it first"},
	{"version https://git-lfs", "a Git LFS pointer: fetch the real file with git lfs pull"},
}

const (
	resave = "save the one tensor with numpy.save or safetensors"
	pickle = "a Python pickle, which is never loaded: " + resave
)

// withRealKind improves the error of a file that could not be read, if its first bytes show what it is.
func withRealKind(err error, file io.ReaderAt, name string) error {
	var buffer [32]byte
	n, _ := file.ReadAt(buffer[:], 0)
	start := string(buffer[:n])
	if extension := extensionOf(start); extension != "" {
		if strings.EqualFold(filepath.Ext(name), extension) {
			return err
		}
		return fmt.Errorf("%w; it seems to be a %s file: give it that extension", err, extension)
	}
	for _, kind := range otherKinds {
		if strings.HasPrefix(start, kind.magic) {
			return fmt.Errorf("%w; it seems to be %s", err, kind.advice)
		}
	}
	return err
}

// extensionOf recognises the formats that Load reads.
func extensionOf(start string) string {
	switch {
	case strings.HasPrefix(start, npyMagic):
		return ".npy"
	case len(start) > 8 && start[4:9] == "\x00\x00\x00\x00{": // the upper half of the header's length, then JSON
		return ".safetensors"
	default:
		return ""
	}
}
