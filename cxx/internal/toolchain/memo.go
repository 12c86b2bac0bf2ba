package toolchain

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
)

// An operator is built for each command, and even the preprocessor would take longer than its run. So a memo says what
// was made from which of the user's files.
type memo struct {
	// Made is a file in an entry of the cache.
	Made string
	Read []string
	// Fingerprint is that of the files when they were read.
	Fingerprint string
}

// remembered returns the memo under a key if none of its files has changed, and otherwise makes a new one. searched are
// the folders on the include path.
func (c cache) remembered(key string, searched []string, makeAfresh func() (memo, error)) (memo, error) {
	path, began := filepath.Join(c.dir, key), time.Now()
	var m memo
	if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &m) == nil &&
		m.Fingerprint == fingerprint(m.Read, searched) && os.Chtimes(filepath.Dir(m.Made), began, began) == nil {
		return m, os.Chtimes(path, began, began)
	}
	m, err := makeAfresh()
	if err != nil {
		return m, err
	}
	m.Fingerprint = fingerprint(m.Read, searched)
	if slices.ContainsFunc(m.Read, func(file string) bool { return !strings.HasPrefix(file, c.dir) && changedSince(file, began) }) {
		return m, nil
	}
	text, err := json.Marshal(m)
	if err != nil {
		return m, err
	}
	// Half of a memo is no JSON, and so counts as none.
	return m, os.WriteFile(path, text, 0o600)
}

// changedSince allows for the coarse clock of file systems.
func changedSince(path string, t time.Time) bool {
	info, err := os.Stat(path)
	return err != nil || info.ModTime().After(t.Add(-10*time.Millisecond)) && info.ModTime().Before(time.Now())
}

// fingerprint hashes the files, and the names in the folders where a new header could take the place of one of them.
func fingerprint(files, searched []string) string {
	hash := sha256.New()
	folders := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		fmt.Fprintf(hash, "%q %v %d:%s", file, err, len(text), text)
		folders[filepath.Dir(file)] = true
		for _, dir := range searched {
			folders[dir] = true
			folders[filepath.Join(dir, filepath.Base(filepath.Dir(file)))] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := os.ReadDir(dir) // most do not exist
		for _, entry := range entries {
			if entry.IsDir() || project.IsHeader(entry.Name()) {
				fmt.Fprintf(hash, "%q %q", dir, entry.Name())
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// simulatorIdentity belongs in the key of whatever skips this program's own steps, since another build's may differ.
func simulatorIdentity() string {
	path, _ := os.Executable() // then Stat fails
	info, err := os.Stat(path)
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
