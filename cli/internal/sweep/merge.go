package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Part is the result of a shard, and a name for it in messages.
type Part struct {
	Name   string
	Points []Point
}

// Merge joins parts, in any order, into the result of the whole sweep. They must come from one sweep and one build, and
// hold each point once.
func Merge(parts []Part) ([]Point, error) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return len(p.Points) == 0 })
	if len(parts) == 0 {
		return nil, errors.New("there is no point to merge")
	}
	if err := checkAlike(parts); err != nil {
		return nil, err
	}
	first := parts[0].Points[0]
	points := make([]Point, first.Of)
	sources := make([]string, first.Of)
	shards := first.Shard.Count
	for _, part := range parts {
		for _, p := range part.Points {
			i := p.Number - 1
			if points[i].Report != nil {
				return nil, fmt.Errorf("%s and %s overlap: both have point %d; give each shard once", sources[i], part.Name, p.Number)
			}
			if p.Shard.Count != shards {
				shards = 0 // the sweep was cut in several ways, so no shard can be named as missing
			}
			p.Shard, p.Build = Shard{}, ""
			points[i], sources[i] = p, part.Name
		}
	}
	if err := checkWhole(points, shards); err != nil {
		return nil, err
	}
	rank(points)
	forgetFormerWinners(points)
	return points, nil
}

// checkAlike refuses parts that are not known to be of one sweep and one build.
func checkAlike(parts []Part) error {
	first := parts[0].Points[0]
	for _, part := range parts {
		for _, p := range part.Points {
			switch {
			case p.Version != first.Version:
				return fmt.Errorf("%s is from another build of the program than %s: version %s against %s",
					part.Name, parts[0].Name, p.Version, first.Version)
			case p.ID != first.ID || p.Of != first.Of || len(p.Choices) != len(first.Choices) && p.Search == 0:
				return fmt.Errorf("%s is from another sweep than %s: the call, the data or the lists differ",
					part.Name, parts[0].Name)
			case p.Shard == Shard{} && len(parts) > 1:
				return fmt.Errorf("%s is a whole result, which overlaps the other files and may be from another build; "+
					"merge it alone, or only shards", part.Name)
			case p.Build != first.Build:
				return fmt.Errorf("%s is from another build of the program than %s, so the kernel may differ",
					part.Name, parts[0].Name)
			}
		}
	}
	return nil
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
