package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func entries(t *testing.T, c cache) (names []string) {
	t.Helper()
	list, err := os.ReadDir(c.dir)
	require.NoError(t, err)
	for _, e := range list {
		names = append(names, e.Name())
	}
	return names
}

func TestAnEntryAppearsWholeOrNotAtAll(t *testing.T) {
	c := cache{t.TempDir()}
	_, err := c.entry("e", func(dir string) error {
		return errors.Join(os.WriteFile(filepath.Join(dir, "half"), nil, 0o600), errors.New("stopped"))
	})
	require.Error(t, err)
	assert.Empty(t, entries(t, c))

	texts, err := each(make([]int, 16), func(int) (string, error) {
		dir, err := c.files("e", map[string]string{"a/b": "text"})
		if err != nil {
			return "", err
		}
		text, err := os.ReadFile(filepath.Join(dir, "a", "b"))
		return string(text), err
	})
	require.NoError(t, err)
	assert.Subset(t, []string{"text"}, texts)
	assert.Len(t, entries(t, c), 1)
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	c := cache{t.TempDir()}
	for name, hours := range map[string]time.Duration{"now": 0, "draft-now": 0, "newer": 2, "draft-killed": 3, "older": 4} {
		dir, used := filepath.Join(c.dir, name), time.Now().Add(-hours*time.Hour)
		require.NoError(t, os.Mkdir(dir, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "f"), make([]byte, 100), 0o600))
		require.NoError(t, os.Chtimes(dir, used, used))
	}
	c.trim(400)
	assert.Equal(t, []string{"draft-now", "newer", "now"}, entries(t, c))
	c.trim(0)
	assert.Equal(t, []string{"draft-now", "now"}, entries(t, c))
}
