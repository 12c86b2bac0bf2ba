package toolchain

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	cacheLimitBytes = 512 << 20
	// inUse is how long after its last use an entry is kept whatever the limit, since another run may be reading it.
	inUse = time.Hour
	// draftPrefix starts the name of an entry that is being filled, or whose run was killed.
	draftPrefix = "draft-"
)

// A cache is a folder of entries. An entry is a folder named for the hash of all that it was made from, and appears
// whole by a rename, so runs need no locks and may be killed at any time.
type cache struct{ dir string }

func openCache() (cache, error) {
	base, err := os.UserCacheDir()
	if err == nil {
		base = filepath.Join(base, "aicoresim", "cxx")
		err = os.MkdirAll(base, 0o700)
	}
	if err != nil {
		return cache{}, fmt.Errorf("no folder for compiled programs (set XDG_CACHE_HOME to one that you can write): %w", err)
	}
	return cache{base}, nil
}

// entryName names an entry of a kind for its inputs.
func entryName(kind string, inputs ...string) string {
	hash := sha256.New()
	for _, input := range inputs {
		fmt.Fprintf(hash, "%d:", len(input))
		_, _ = io.WriteString(hash, input) // a hash never fails
	}
	return fmt.Sprintf("%s-%x", kind, hash.Sum(nil)[:12])
}

// entry returns the folder of an entry, which fill makes if it is missing.
func (c cache) entry(name string, fill func(dir string) error) (string, error) {
	dir, now := filepath.Join(c.dir, name), time.Now()
	if os.Chtimes(dir, now, now) == nil {
		return dir, nil
	}
	draft, err := os.MkdirTemp(c.dir, draftPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft) //nolint:errcheck // trim takes what is left
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, dir); err != nil {
		if _, missing := os.Stat(dir); missing != nil { // otherwise another run was first
			return "", err
		}
	}
	return dir, nil
}

// files returns the folder of an entry that holds some texts, under paths with slashes.
func (c cache) files(kind string, texts map[string]string) (string, error) {
	var inputs []string
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		inputs = append(inputs, path, texts[path])
	}
	return c.entry(entryName(kind, inputs...), func(dir string) error {
		for path, text := range texts {
			path = filepath.Join(dir, filepath.FromSlash(path))
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				return err
			}
		}
		return nil
	})
}

// trim removes abandoned drafts, and the entries used longest ago until the rest fit the limit. A failure costs only
// space, so none is reported.
func (c cache) trim(limitBytes int64) {
	list, _ := os.ReadDir(c.dir)
	var entries []fs.FileInfo
	for _, item := range list {
		if info, err := item.Info(); err == nil {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var totalBytes int64
	for _, e := range entries {
		dir := filepath.Join(c.dir, e.Name())
		totalBytes += folderBytes(dir)
		if time.Since(e.ModTime()) > inUse && (totalBytes > limitBytes || strings.HasPrefix(e.Name(), draftPrefix)) {
			// The rename comes first, so that a kill leaves no half of an entry under its name.
			draft := filepath.Join(c.dir, draftPrefix+"old-"+strings.TrimPrefix(e.Name(), draftPrefix))
			if os.Rename(dir, draft) == nil {
				_ = os.RemoveAll(draft)
			}
		}
	}
}

func folderBytes(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}
