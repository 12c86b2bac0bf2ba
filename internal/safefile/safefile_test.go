package safefile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// existing returns the only file of a new directory. It holds "old".
func existing(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

// begin writes "new" to an output and leaves it open.
func begin(t *testing.T, path string) *File {
	f, err := Create(path)
	require.NoError(t, err)
	_, err = io.WriteString(f, "new")
	require.NoError(t, err)
	return f
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func assertAlone(t *testing.T, path, content string) {
	t.Helper()
	assert.Equal(t, content, read(t, path))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestOnlyCommitReplaces(t *testing.T) {
	path := existing(t)
	f := begin(t, path)
	assert.Equal(t, "old", read(t, path))
	require.NoError(t, f.Commit())
	f.Discard()
	assertAlone(t, path, "new")
}

func TestDiscardLeavesNoTrace(t *testing.T) {
	path := existing(t)
	begin(t, path+"2").Discard()
	f := begin(t, path)
	f.Discard()
	assert.Error(t, f.Commit())
	assertAlone(t, path, "old")
}

func TestCommitFailsAfterAFailedWrite(t *testing.T) {
	path := existing(t)
	f := begin(t, path)
	require.NoError(t, f.file.Close())
	_, err := io.WriteString(f, "more")
	assert.ErrorContains(t, err, "cannot write "+path)
	assert.Equal(t, err, f.Commit())
	assertAlone(t, path, "old")
}

func TestBadPathsAreReportedAtOnce(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"", dir, filepath.Join(dir, "missing", "out")} {
		_, err := Create(path)
		assert.ErrorContains(t, err, "cannot write "+path+": ")
		assert.NotContains(t, err.Error(), ".tmp-")
	}
	_, err := Create(filepath.Join(dir, "missing", "out"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
