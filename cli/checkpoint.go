package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
)

// A checkpoint is where a sweep keeps its finished points: the user's file, or else one in the cache folder that is
// removed when the sweep ends.
type checkpoint struct {
	path, build string
	named       bool
	// file is nil if the cache folder cannot be written, which is no reason to refuse a sweep.
	file *sweep.Checkpoint
}

func openCheckpoint(path, id, build string, shard sweep.Shard) (c *checkpoint, err error) {
	c = &checkpoint{path: path, build: build, named: path != ""}
	if c.named {
		c.file, err = sweep.OpenCheckpoint(path, id, c.build)
		if err != nil {
			return nil, fmt.Errorf("--checkpoint: %w", err)
		}
		return c, nil
	}
	cache, err := os.UserCacheDir()
	c.path = filepath.Join(cache, "aicoresim", fmt.Sprintf("sweep-%s-%s-%d-%d.jsonl", id, c.build, shard.Index, shard.Count))
	if err == nil && os.MkdirAll(filepath.Dir(c.path), 0o777) == nil {
		c.file, _ = sweep.OpenCheckpoint(c.path, id, c.build)
	}
	return c, nil
}

// buildID changes when the program does, so that the points of an edited kernel are never taken for the new one's.
func buildID() string {
	path, _ := os.Executable()
	program, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer func() { _ = program.Close() }()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, program); err != nil {
		return rand.Text()
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

func (c *checkpoint) done() []sweep.Point {
	if c.file == nil {
		return nil
	}
	return c.file.Done
}

// add leaves out a point that never ran, for want of host memory perhaps, so that a rerun tries it again.
func (c *checkpoint) add(p sweep.Point) error {
	if c.file == nil || p.Senseless() {
		return nil
	}
	return c.file.Add(p)
}

func (c *checkpoint) close() error {
	if c.file == nil {
		return nil
	}
	return c.file.Close()
}

// finish closes the checkpoint of a sweep whose results are safe.
func (c *checkpoint) finish() error {
	if err := c.close(); err != nil || c.named || c.file == nil {
		return err
	}
	if err := os.Remove(c.path); !errors.Is(err, fs.ErrNotExist) { // the same sweep may have run beside this one
		return err
	}
	return nil
}
