// Package stored reads the files that earlier commands left: reports, and the results of sweeps and of programs.
package stored

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cli/internal/reportjson"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/sim"
)

// ReadText gives a file to read. It honours a byte order mark, which Windows PowerShell's ">" writes.
func ReadText[T any](path string, read func(*bufio.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer func() { _ = file.Close() }()
	value, err = read(bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))))
	if err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// Points reads a sweep's result.
func Points(path string) ([]sweep.Point, error) {
	return ReadText(path, func(text *bufio.Reader) ([]sweep.Point, error) { return sweep.ReadJSON(text) })
}

var numberedFile = regexp.MustCompile(`(?s)^(.+):(\d+)$`)

// Report reads "run.json", a row of a sweep's result, or a launch of a program: "sweep.json:3".
func Report(arg string) (*sim.Report, error) {
	path, row := arg, ""
	if m := numberedFile.FindStringSubmatch(arg); m != nil {
		if _, err := os.Stat(arg); err != nil {
			path, row = m[1], m[2]
		}
	}
	return ReadText(path, func(text *bufio.Reader) (*sim.Report, error) {
		report, err := parseReport(text, row)
		if err == nil && report.Completed && report.Blocks > 0 && report.DurationUs <= 0 {
			return nil, errors.New(`its "duration_us" is missing, or is not above 0`)
		}
		return report, err
	})
}

func parseReport(text *bufio.Reader, row string) (*sim.Report, error) {
	start, _ := text.Peek(text.Size()) // a short file gives what it has
	if !bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) {
		return parseObject(text, row)
	}
	points, err := sweep.ReadJSON(text)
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

// parseObject reads what run or exec printed.
func parseObject(r io.Reader, row string) (*sim.Report, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	report, err := reportjson.Read(bytes.NewReader(text)) // it judges the schema of either
	if err != nil {
		return nil, err
	}
	var program cxx.Outcome
	if err := json.Unmarshal(text, &program); err != nil {
		return nil, fmt.Errorf("not a report: %w", err)
	}
	count := len(program.Launches)
	switch n, _ := strconv.Atoi(cmp.Or(row, "1")); {
	case program.Launches == nil && row != "":
		return nil, fmt.Errorf("it is one report, so it has no row %s", row)
	case program.Launches == nil, report.Op != "" && row == "": // a sequence has a report of the whole
		return report, nil
	case count == 0:
		return nil, errors.New("its program launched no kernel")
	case n < 1 || n > count || row == "" && count > 1:
		return nil, fmt.Errorf("it holds several launches: add a number from :1 to :%d to the file's name", count)
	default:
		return launches.Alone(&program, program.Launches[n-1]), nil
	}
}
