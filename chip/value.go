package chip

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// valueError refuses a figure's value. It keeps the key apart so that a reader can name its own file's key too.
type valueError struct{ key, value, reason string }

func (e *valueError) Error() string { return fmt.Sprintf("%s = %s: %s", e.key, e.value, e.reason) }

func refuse(key string, value any, format string, args ...any) error {
	if x, ok := value.(float64); ok {
		value = formatNumber(x)
	}
	return &valueError{key, fmt.Sprint(value), fmt.Sprintf(format, args...)}
}

// sizeWithUnit matches "256K", "256 KB" and "256KiB". The vendor's manuals mean powers of 1024 by all of them.
var sizeWithUnit = regexp.MustCompile(`^([\d.]+)\s*(?:b|([kmgt])(?:i?b)?)$`)

// parse reads a value as a person writes it. It does not check the range.
func (f *figure) parse(text string) (float64, error) {
	s := strings.ToLower(strings.TrimSpace(text))
	switch {
	case f.kind == reflect.Bool:
		if on, err := strconv.ParseBool(s); err == nil {
			if on {
				return 1, nil
			}
			return 0, nil
		}
	case f.Unit == "bytes" && sizeWithUnit.MatchString(s):
		m := sizeWithUnit.FindStringSubmatch(s)
		if x, ok := parseNumber(m[1]); ok {
			return math.Ldexp(x, 10*strings.Index(" kmgt", m[2])), nil
		}
	default:
		if x, ok := parseNumber(strings.TrimSuffix(s, strings.ToLower(f.Unit))); ok {
			return x, nil
		}
	}
	return 0, refuse(f.key, strconv.Quote(text), "must be %s", f.choices())
}

func parseNumber(s string) (float64, bool) {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "0x") {
		n, err := strconv.ParseInt(s, 0, 64)
		return float64(n), err == nil
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil
}

// check refuses a value that the figure cannot have on the architecture, whatever the other figures are.
func (f *figure) check(x float64, a Arch) error {
	if !f.existsOn(a) {
		if x != 0 {
			return refuse(f.key, x, "%s has no such part; start from a chip that has", a.describe())
		}
		return nil
	}
	inRange := x >= *f.Min && x <= *f.Max // false for NaN
	if !inRange || f.kind == reflect.Int && math.Mod(x, max(f.Step, 1)) != 0 {
		return refuse(f.key, x, "must be %s", f.choices())
	}
	return nil
}

// choices words the valid values.
func (f *figure) choices() string {
	what := "a number"
	switch {
	case f.kind == reflect.Bool:
		return "true or false (1 or 0)"
	case f.Step > 0:
		what = "a multiple of " + formatNumber(f.Step)
	case f.kind == reflect.Int:
		what = "a whole number"
	}
	what += fmt.Sprintf(" from %s to %s", formatNumber(*f.Min), formatNumber(*f.Max))
	if f.hasDimension() {
		what += " " + f.Unit
	}
	return what
}

func (f *figure) hasDimension() bool { return f.Unit != "" && f.Unit != "count" && f.Unit != "factor" }

// text gives the chip's value in a form that parse and TOML read back exactly.
func (f *figure) text(c *Chip) string {
	if f.kind == reflect.Bool {
		return strconv.FormatBool(f.get(c) != 0)
	}
	return formatNumber(f.get(c))
}

func formatNumber(x float64) string {
	if math.Abs(x) >= 1e18 {
		return fmt.Sprint(x)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func (a Arch) describe() string {
	if a == 0 {
		return "a chip without Ascend C"
	}
	return fmt.Sprintf("architecture %d", int(a))
}
