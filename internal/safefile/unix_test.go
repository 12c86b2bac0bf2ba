//go:build unix

package safefile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func mode(t *testing.T, path string) fs.FileMode {
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func TestPermissionsAreKept(t *testing.T) {
	for _, perm := range []fs.FileMode{0o600, 0o666} {
		path := existing(t)
		require.NoError(t, os.Chmod(path, perm))
		require.NoError(t, begin(t, path).Commit())
		assert.Equal(t, perm, mode(t, path))
	}
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write any file")
	}
	path := existing(t)
	require.NoError(t, os.Chmod(path, 0o400))
	_, err := Create(path)
	assert.ErrorIs(t, err, fs.ErrPermission)
}

func TestLinksAreFollowed(t *testing.T) {
	dir := filepath.Dir(existing(t))
	for _, target := range []string{"out", "not-there-yet"} {
		link := filepath.Join(dir, "to-"+target)
		require.NoError(t, os.Symlink(target, link))
		require.NoError(t, begin(t, link).Commit())
		assert.Equal(t, fs.ModeSymlink, mode(t, link).Type())
		assert.Equal(t, "new", read(t, filepath.Join(dir, target)))
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, unix.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	require.NoError(t, err)
	require.NoError(t, begin(t, path).Commit())
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	assert.Equal(t, "new", string(content))
	assert.Equal(t, fs.ModeNamedPipe, mode(t, path).Type())
}

func TestRedirectedStdoutIsAppendedToAndStaysOpen(t *testing.T) {
	path := existing(t)
	redirected, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	stdout := os.Stdout
	os.Stdout = redirected
	defer func() { os.Stdout = stdout }()

	require.NoError(t, begin(t, path).Commit())
	require.NoError(t, redirected.Close())
	assertAlone(t, path, "oldnew")
}

func TestOnlyAbandonedTemporariesAreRemoved(t *testing.T) {
	dir := t.TempDir() + "/"
	live, err := createNamed(dir, 0o666)
	require.NoError(t, err)
	require.NoError(t, live.file.Close()) // as just before its renaming
	abandoned, err := createNamed(dir, 0o666)
	require.NoError(t, err)
	require.NoError(t, abandoned.file.Close()) // these two are what death does
	abandoned.unlock()
	random := strings.Repeat("A", 26)
	others := []string{".tmp-notes", ".tmp-" + random, ".tmp-aicoresim-otherhost-" + random, temporaryPrefix() + random + ".bak"}
	for _, name := range others {
		require.NoError(t, os.WriteFile(dir+name, nil, 0o666))
	}

	require.NoError(t, begin(t, dir+"out").Commit())
	assert.NoFileExists(t, abandoned.path)
	assert.FileExists(t, live.path)
	for _, name := range others {
		assert.FileExists(t, dir+name)
	}
	live.remove()
	assert.NoFileExists(t, live.path)
}

func TestNamedTemporaryBecomesTheOutput(t *testing.T) {
	path := existing(t)
	named, err := createNamed(filepath.Dir(path)+"/", 0o666)
	require.NoError(t, err)
	_, err = named.file.WriteString("new")
	require.NoError(t, err)
	require.NoError(t, named.moveTo(path))
	assertAlone(t, path, "new")
}

func TestUnfinishedOutputHasNoName(t *testing.T) {
	path := existing(t)
	probe, err := openUnnamed(filepath.Dir(path), 0o666)
	if err != nil {
		t.Skip("this file system has no files without a name")
	}
	require.NoError(t, probe.Close())
	defer begin(t, path).Discard()
	assertAlone(t, path, "old")
}
