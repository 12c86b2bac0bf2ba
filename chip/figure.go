package chip

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// Basis says how far a figure can be trusted.
type Basis string

// The bases of a figure.
const (
	Documented Basis = "documented" // stated by the vendor, in a manual, a platform file or library source
	Measured   Basis = "measured"   // on a chip, by the source named
	Derived    Basis = "derived"    // worked out from documented or measured figures
	Assumed    Basis = "assumed"
	Fitted     Basis = "fitted" // to a profile of the user's
	SetByUser  Basis = "set by you"
)

// Figure is one number or capability of a chip, with what a reader needs to judge it.
type Figure struct {
	// Key is the figure's name in [Chip.With] and in chip files.
	Key string `json:"key"`
	// Value is an int, a float64 or a bool, or a string that lists types or rounding modes.
	Value any `json:"value"`
	// Unit is empty for a capability.
	Unit    string `json:"unit"`
	Meaning string `json:"meaning"`
	Basis   Basis  `json:"basis"`
	// Source says where the value comes from. It is empty for a value of the user's.
	Source string `json:"source"`
}

// Figures lists the figures that the chip's architecture has, in the order of the fields. After them come the
// entries of [Chip.Support] that differ from the architecture's.
func (c *Chip) Figures() []Figure {
	base := c.baseSoC()
	_, changes := c.Changes()
	var figures []Figure
	for _, f := range builtIn().figuresOf(c.Arch) {
		from := base.originOf(f.key)
		if c.fit.moved(f.key) {
			from = c.fit.origin()
		} else if _, set := changes[f.key]; set {
			from = origin{Basis: SetByUser}
		} else if f.get(c) != f.get(&base.chip) {
			from = origin{Derived, "follows " + f.Follows}
		}
		figures = append(figures, Figure{
			Key: f.key, Value: f.field(c).Interface(), Unit: f.Unit, Meaning: f.Meaning,
			Basis: from.Basis, Source: from.Source,
		})
	}
	for _, e := range c.changedEntries() {
		figures = append(figures, c.entryFigure(e))
	}
	return figures
}

// origin is where a value comes from.
type origin struct {
	Basis  Basis
	Source string
}

// figure joins a tagged field to its entry in data/figures.toml, whose header explains the exported fields.
type figure struct {
	Meaning  string
	Value    any
	Unit     string
	Basis    Basis
	Source   string
	Min, Max *float64
	Step     float64
	Follows  string
	Except   []Arch
	Untimed  bool
	Optional bool

	key   string
	index []int // of the field, from Chip
	kind  reflect.Kind
}

// units gives each unit's valid range. The bounds keep a run within the host's memory and the engine's integer time.
var units = map[string]struct{ min, max float64 }{
	"":            {0, 1},
	"count":       {1, 1 << 20},
	"MHz":         {1, 100_000},
	"bytes":       {32, 64 << 20},
	"cycles":      {0, 1e6},
	"ns":          {0, 1e7},
	"bytes/cycle": {0.01, 1e6},
	"GB/s":        {0.01, 1e7},
	"factor":      {0.01, 1000},
}

// bindFigures gives each tagged field of t, and of the structs in it, its entry.
func bindFigures(t reflect.Type, index []int, entries map[string]*figure) ([]*figure, error) {
	var figures []*figure
	for field := range t.Fields() {
		at := slices.Concat(index, field.Index)
		if field.Type.Kind() == reflect.Struct {
			inner, err := bindFigures(field.Type, at, entries)
			if err != nil {
				return nil, err
			}
			figures = append(figures, inner...)
		} else if key := field.Tag.Get("key"); key != "" {
			f := entries[key]
			if f == nil {
				return nil, fmt.Errorf("field %s has no entry [%s]", field.Name, key)
			}
			unit, ok := units[f.Unit]
			if !ok {
				return nil, fmt.Errorf("[%s] has the unknown unit %q", key, f.Unit)
			}
			f.key, f.index, f.kind = key, at, field.Type.Kind()
			f.Min, f.Max = cmp.Or(f.Min, &unit.min), cmp.Or(f.Max, &unit.max)
			figures = append(figures, f)
		}
	}
	return figures, nil
}

func (f *figure) field(c *Chip) reflect.Value { return reflect.ValueOf(c).Elem().FieldByIndex(f.index) }

func (f *figure) isTiming() bool { return len(f.index) > 1 }

func (f *figure) existsOn(a Arch) bool { return !slices.Contains(f.Except, a) }

// get reads the figure as a float64, which holds every valid value exactly. True is 1.
func (f *figure) get(c *Chip) float64 {
	switch v := f.field(c); {
	case v.CanInt():
		return float64(v.Int())
	case v.CanFloat():
		return v.Float()
	case v.Bool():
		return 1
	}
	return 0
}

func (f *figure) set(c *Chip, x float64) {
	switch v := f.field(c); {
	case v.CanInt():
		v.SetInt(int64(x))
	case v.CanFloat():
		v.SetFloat(x)
	default:
		v.SetBool(x != 0)
	}
}
