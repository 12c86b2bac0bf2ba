package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
)

// Parse reads a sweep's result, of this or any earlier format.
func Parse(text []byte) ([]Point, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil || items == nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not a sweep's result: %w", syntax)
		}
		return nil, errors.New("not a sweep's result, which is a JSON array of reports")
	}
	points := make([]Point, len(items))
	for i, item := range items {
		var err error
		if points[i], err = parsePoint(item); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return points, nil
}

func parsePoint(text []byte) (Point, error) {
	report, err := sim.ReadReport(bytes.NewReader(text))
	if err != nil {
		return Point{}, err
	}
	var entry struct{ Sweep Place }
	err = json.Unmarshal(text, &entry)
	switch place := entry.Sweep; {
	case place.Format > Format:
		return Point{}, newerFormat(place.Format)
	case err != nil:
		return Point{}, fmt.Errorf("not a sweep's point: %w", err)
	case place.Format < 1 || place.Number < 1 || place.Number > place.Of || place.Of > MaxPoints:
		return Point{}, errors.New(`not a sweep's point: it has no valid "sweep" field`)
	}
	return Point{report, entry.Sweep}, nil
}

func newerFormat(format int) error {
	return fmt.Errorf("the sweep has format %d, from a newer aicoresim; this one reads up to %d", format, Format)
}

// A Part is the result of a shard, and a name for it in messages.
type Part struct {
	Name   string
	Points []Point
}

// Merge joins parts into the result of the whole sweep. They may come in any order, and may overlap.
func Merge(parts []Part) ([]Point, error) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return len(p.Points) == 0 })
	if len(parts) == 0 {
		return nil, errors.New("there is no point to merge")
	}
	first := parts[0].Points[0]
	points := make([]Point, first.Of)
	for _, part := range parts {
		for _, p := range part.Points {
			switch {
			case p.ID != first.ID || p.Of != first.Of || len(p.Choices) != len(first.Choices):
				return nil, fmt.Errorf("%s is from another sweep than %s: the call, the data or the lists differ",
					part.Name, parts[0].Name)
			case p.Build != first.Build && p.Build != "" && first.Build != "":
				return nil, fmt.Errorf("%s is from another build of the program than %s, so the kernel may differ",
					part.Name, parts[0].Name)
			}
			p.Shard, p.Build = Shard{}, ""
			points[p.Number-1] = p
		}
	}
	if err := checkWhole(points, first.Shard.Count); err != nil {
		return nil, err
	}
	rank(points)
	return points, nil
}

func checkWhole(points []Point, shards int) error {
	missing, lacking := 0, make([]bool, max(shards, 1))
	for i, p := range points {
		if p.Report == nil {
			missing, lacking[i%len(lacking)] = missing+1, true
		}
	}
	if missing == 0 {
		return nil
	}
	text := fmt.Sprintf("%d of %d points are missing", missing, len(points))
	var names []string
	for i := range shards {
		if lacking[i] {
			names = append(names, Shard{i + 1, shards}.String())
		}
	}
	const most = 20
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		text += ", from shard " + strings.Join(names, ", ")
	}
	return errors.New(text)
}
