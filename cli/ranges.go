package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
)

// splitList parts a comma list, without its repeats.
func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, strings.TrimSpace(item))
	}
	return distinct(items)
}

func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		repeats := seen[item]
		seen[item] = true
		return repeats
	})
}

var rangeText = regexp.MustCompile(`^(\d+)([A-Za-z]*):(\d+)([A-Za-z]*)(?::([xX]?)(\d+)([A-Za-z]*))?$`)

// spellOut puts its values in the place of each FROM:TO, FROM:TO:STEP and FROM:TO:xFACTOR in a list.
func spellOut(items []string) (values []string, err error) {
	for _, item := range items {
		more := []string{item}
		if m := rangeText.FindStringSubmatch(item); m != nil {
			if more, err = valuesOfRange(m); err != nil {
				return nil, fmt.Errorf("the range %s %w", item, err)
			}
		}
		values = append(values, more...)
	}
	return distinct(values), nil
}

func valuesOfRange(m []string) (values []string, err error) {
	unit, isFactor := m[2], m[5] != ""
	stepUnit := unit
	if isFactor || m[6] == "" {
		stepUnit = ""
	}
	var numbers [3]int64
	for i, text := range []string{m[1], m[3], m[6]} {
		if numbers[i] = 1; text != "" {
			if numbers[i], err = strconv.ParseInt(text, 10, 32); err != nil {
				return nil, fmt.Errorf("has %s, which is too large", text)
			}
		}
	}
	switch from, to, step := numbers[0], numbers[1], numbers[2]; {
	case m[4] != unit || m[7] != stepUnit:
		return nil, errors.New("must have one unit for its start, its end and its step")
	case from > to:
		return nil, errors.New("ends before it starts")
	case step == 0 || isFactor && (step == 1 || from == 0):
		return nil, errors.New("never gets to its end")
	case !isFactor && (to-from)/step >= sweep.MaxPoints:
		return nil, fmt.Errorf("has over %d values", sweep.MaxPoints)
	default:
		for v := from; v <= to; {
			if values = append(values, fmt.Sprint(v, unit)); isFactor {
				v *= step
			} else {
				v += step
			}
		}
		return values, nil
	}
}

// parseList reads a comma list of numbers and ranges.
func parseList(list string, parse func(string) (int, error)) (values []int, err error) {
	texts, err := spellOut(splitList(list))
	for _, text := range texts {
		value, err := parse(text)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, err
}
