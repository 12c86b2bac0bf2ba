package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"regexp"
)

// A temporary is the file that becomes an output. Where the system allows, it has no name until it is whole, so a killed
// process leaves nothing. While it has a name it is locked, so one that is not locked has been abandoned.
type temporary struct {
	file   *os.File
	path   string // which it has, or will have once it is named
	named  bool
	unlock func()
}

// createTemporary makes a file in dir, which is empty or ends with a separator.
func createTemporary(dir string, perm fs.FileMode) (*temporary, error) {
	removeAbandoned(dir)
	file, err := openUnnamed(dir+".", perm)
	if err != nil {
		return createNamed(dir, perm)
	}
	return &temporary{file: file, path: dir + temporaryPrefix() + rand.Text(), unlock: lock(file)}, nil
}

func createNamed(dir string, perm fs.FileMode) (*temporary, error) {
	for {
		path := dir + temporaryPrefix() + rand.Text()
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if err != nil {
			return nil, err
		}
		t := &temporary{file: file, path: path, named: true, unlock: lock(file)}
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return t, nil
		}
		t.remove() // another process took it for abandoned just before it was locked
	}
}

// temporaryPrefix differs by host, because the locks of a shared file system may not reach from one to another.
func temporaryPrefix() string {
	host, _ := os.Hostname()
	return fmt.Sprintf(".tmp-aicoresim-%08x-", crc32.ChecksumIEEE([]byte(host)))
}

// removeAbandoned clears away what killed processes left. It is a courtesy, so nothing that goes wrong is an error.
func removeAbandoned(dir string) {
	ours := regexp.MustCompile("^" + regexp.QuoteMeta(temporaryPrefix()) + "[A-Z2-7]{26,}$")
	entries, _ := os.ReadDir(dir + ".")
	for _, entry := range entries {
		if entry.Type().IsRegular() && ours.MatchString(entry.Name()) {
			removeUnlocked(dir + entry.Name())
		}
	}
}

// moveTo closes the file and puts it in the target's place.
func (t *temporary) moveTo(target string) error {
	if !t.named {
		if err := giveName(t.file, t.path); err != nil {
			return err
		}
		t.named = true
	}
	if err := t.file.Close(); err != nil {
		return err
	}
	if err := os.Rename(t.path, target); err != nil {
		return err
	}
	t.unlock()
	return nil
}

func (t *temporary) remove() {
	_ = t.file.Close()
	t.unlock()
	if t.named {
		_ = os.Remove(t.path)
	}
}
