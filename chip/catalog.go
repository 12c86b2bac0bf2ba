package chip

import (
	"cmp"
	"embed"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed data/*.toml
var data embed.FS

// builtIn is the embedded data, read once and never changed.
var builtIn = sync.OnceValue(func() *catalog {
	cat, err := loadCatalog()
	if err != nil {
		panic("chip: embedded data: " + err.Error())
	}
	return cat
})

// catalog is data/socs.toml, with the figures of data/figures.toml.
type catalog struct {
	Architectures []*architecture `toml:"architecture"`
	SoCs          []*soc          `toml:"soc"`

	figures []*figure
	byKey   map[string]*figure
}

// layer is the figures that an architecture or a SoC states itself.
type layer struct {
	Figures map[string]any
	Origins map[string]origin
}

type architecture struct {
	layer
	Arch       Arch
	Families   map[Family]string // to the vendor's Short_SoC_version
	Split      bool
	Calibrated bool
	Rates      map[string]float64 // empty where the vendor's rates are unfit for timing

	// layers hold for all its SoCs, the most general first, and chip is what they give.
	layers []layer
	chip   Chip
}

type soc struct {
	layer
	Name       string
	Family     Family
	Products   []string
	INIFreqMHz int     `toml:"ini_freq_mhz"` // only where the platform .ini misstates the clock
	INIDDRRate float64 `toml:"ini_ddr_rate"`

	arch *architecture
	chip Chip
}

func loadCatalog() (*catalog, error) {
	cat := new(catalog)
	if err := decodeData("data/figures.toml", &cat.byKey); err != nil {
		return nil, err
	}
	if err := decodeData("data/socs.toml", cat); err != nil {
		return nil, err
	}
	var err error
	if cat.figures, err = bindFigures(reflect.TypeFor[Chip](), nil, cat.byKey); err != nil {
		return nil, err
	}
	for key, f := range cat.byKey {
		if f.key == "" {
			return nil, fmt.Errorf("entry [%s] has no field", key)
		}
	}
	for _, a := range cat.Architectures {
		a.layers, a.chip = []layer{cat.defaults(a), a.rateLayer(), a.layer}, Chip{Arch: a.Arch, Calibrated: a.Calibrated, Split: a.Split}
		a.chip.summarize()
		if err := cat.apply(&a.chip, a.layers...); err != nil {
			return nil, fmt.Errorf("architecture %d: %w", a.Arch, err)
		}
	}
	for _, s := range cat.SoCs {
		if err := cat.build(s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	return cat, nil
}

func decodeData(name string, into any) error {
	file, err := data.Open(name)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // embedded
	if err := toml.NewDecoder(file).DisallowUnknownFields().Decode(into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// build makes the SoC's chip from its architecture's.
func (cat *catalog) build(s *soc) error {
	a := cat.architectureOf(s.Family)
	if a == nil {
		return fmt.Errorf("no architecture has the family %q", s.Family)
	}
	s.arch, s.chip = a, a.chip
	s.chip.Name, s.chip.Family, s.chip.base = s.Name, s.Family, s.Name
	return cat.apply(&s.chip, s.layer)
}

// originOf is what the most particular layer says of a figure.
func (s *soc) originOf(key string) (from origin) {
	for _, l := range append(slices.Clip(s.arch.layers), s.layer) {
		from = cmp.Or(l.Origins[key], from)
	}
	return from
}

func (cat *catalog) apply(c *Chip, layers ...layer) error {
	for _, l := range layers {
		for key, value := range l.Figures {
			f := cat.byKey[key]
			if f == nil {
				return fmt.Errorf("unknown key %q", key)
			}
			x, err := f.parse(fmt.Sprint(value))
			if err != nil {
				return err
			}
			f.set(c, x)
		}
	}
	return nil
}

// defaults is what data/figures.toml gives the architecture.
func (cat *catalog) defaults(a *architecture) layer {
	l := layer{map[string]any{}, map[string]origin{}}
	for _, f := range cat.figuresOf(a.Arch) {
		l.Origins[f.key] = origin{f.Basis, f.Source}
		if f.Value == nil {
			continue
		}
		l.Figures[f.key] = f.Value
		if f.isTiming() && !a.Calibrated {
			l.Origins[f.key] = origin{Assumed, "as on Atlas A2"}
		}
	}
	return l
}

// rateLayer is the figures that the vendor's rates stand for.
func (a *architecture) rateLayer() layer {
	l := layer{map[string]any{}, map[string]origin{}}
	for name, rate := range a.Rates {
		for _, key := range vendorRates[name] {
			l.Figures[key] = rate
			l.Origins[key] = origin{Documented, name + " of the platform .ini, which states no unit"}
		}
	}
	return l
}

func (cat *catalog) architectureOf(family Family) *architecture {
	for _, a := range cat.Architectures {
		if _, ok := a.Families[family]; ok {
			return a
		}
	}
	return nil
}

func (cat *catalog) figuresOf(a Arch) []*figure {
	return slices.DeleteFunc(slices.Clone(cat.figures), func(f *figure) bool { return !f.existsOn(a) })
}

// newChip returns a copy that the caller may edit.
func (s *soc) newChip() *Chip {
	c := s.chip
	return &c
}
