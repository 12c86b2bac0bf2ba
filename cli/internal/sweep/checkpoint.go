package sweep

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// A Checkpoint is a file of finished points: a header, and then a line of JSON for each. Lines are only appended,
// so a process that is killed loses at most the one that it was writing.
type Checkpoint struct {
	// Done are the points that the file had when it was opened.
	Done []Point
	file *os.File
}

type header struct {
	Format int    `json:"sweep_checkpoint"`
	ID     string `json:"id"`
	Build  string `json:"build"`
}

// OpenCheckpoint opens or creates the checkpoint of a sweep, run by a build of the program.
// It leaves any other file as it is.
func OpenCheckpoint(path, id, build string) (*Checkpoint, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{file: file}
	if err := c.resume(header{Format, id, build}); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return c, nil
}

func (c *Checkpoint) resume(want header) error {
	if info, err := c.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	lines := bufio.NewReader(c.file)
	first, err := lines.ReadBytes('\n')
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(first) == 0:
		return json.NewEncoder(c.file).Encode(want)
	}
	var got header
	switch err := json.Unmarshal(first, &got); {
	case err != nil || got.Format < 1:
		return errors.New("not a sweep's checkpoint")
	case got.Format > Format:
		return newerFormat(got.Format)
	case got.ID != want.ID:
		return errors.New("it is from another sweep: the call, the data or the lists differ; delete it or name another")
	case got.Build != want.Build:
		return errors.New("it is from another build of the program, so the kernel may differ; delete it or name another")
	}
	return c.readPoints(lines, first, want.ID)
}

// readPoints reads what follows the header, and ends a torn last line. The point of such a line runs again.
func (c *Checkpoint) readPoints(lines *bufio.Reader, line []byte, id string) error {
	latest := map[int]Point{} // a winner has a second line, with its verdict
	for bytes.HasSuffix(line, []byte("\n")) {
		var err error
		line, err = lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		p, err := parsePoint(line)
		if err == nil && p.ID == id {
			latest[p.Number] = p
		}
	}
	for _, number := range slices.Sorted(maps.Keys(latest)) {
		c.Done = append(c.Done, latest[number])
	}
	if len(line) == 0 {
		return nil
	}
	_, err := c.file.WriteString("\n")
	return err
}

// Add appends a point.
func (c *Checkpoint) Add(p Point) error { return json.NewEncoder(c.file).Encode(p) }

// Close closes the file.
func (c *Checkpoint) Close() error { return c.file.Close() }
