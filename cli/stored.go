package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aicoresim/aicoresim/internal/sweep"
	"github.com/aicoresim/aicoresim/sim"
)

// readText honours a byte order mark, which Windows PowerShell's ">" writes.
func readText(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return text, err
}

var numberedFile = regexp.MustCompile(`(?s)^(.+):(\d+)$`)

// readReport reads "run.json", or a row of a sweep's result: "sweep.json:3".
func readReport(arg string) (*sim.Report, error) {
	path, row := arg, ""
	if m := numberedFile.FindStringSubmatch(arg); m != nil {
		if _, err := os.Stat(arg); err != nil {
			path, row = m[1], m[2]
		}
	}
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	report, err := parseReport(text, row)
	if err == nil && report.Completed && report.Blocks > 0 && report.DurationUs <= 0 {
		err = errors.New(`its "duration_us" is missing, or is not above 0`)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return report, nil
}

func parseReport(text []byte, row string) (*sim.Report, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		report, err := sim.ReadReport(bytes.NewReader(text))
		if err == nil && row != "" {
			return nil, fmt.Errorf("it is one report, so it has no row %s", row)
		}
		return report, err
	}
	points, err := sweep.Parse(text)
	if err != nil {
		return nil, err
	}
	switch n, _ := strconv.Atoi(row); {
	case len(points) == 0:
		return nil, errors.New("it holds no report")
	case n < 1 || n > len(points):
		return nil, fmt.Errorf("it is a sweep's result: add a row from :1 (the fastest) to :%d to the file's name", len(points))
	default:
		return points[n-1].Report, nil
	}
}
