package chip

import "fmt"

// supportTable is data/support.toml, read once and never changed.
var supportTable = func() []*Entry {
	table, err := loadSupport()
	if err != nil {
		panic("chip: embedded data: " + err.Error())
	}
	return table
}()

// entryText is an entry as data/support.toml has it. A value is a string or a bool.
type entryText struct {
	Name, Meaning, Pipe string
	All, Also           any
	On2201              any `toml:"2201"`
	On3002              any `toml:"3002"`
	On2002              any `toml:"2002"`
	On1001              any `toml:"1001"`
	Except              []Arch
	Fixed               bool
	CrossCore           bool `toml:"cross_core"`
}

func loadSupport() ([]*Entry, error) {
	var file struct{ Types, Library, Cast, Path, Feature []entryText }
	if err := decodeData("data/support.toml", &file); err != nil {
		return nil, err
	}
	var table []*Entry
	for i, texts := range [][]entryText{file.Types, file.Library, file.Cast, file.Path, file.Feature} {
		for _, text := range texts {
			e, err := text.entry(sections[i], len(table))
			if err != nil {
				return nil, err
			}
			table = append(table, e)
		}
	}
	if len(table) > maxEntries {
		return nil, fmt.Errorf("data/support.toml has %d entries: raise maxEntries", len(table))
	}
	return table, nil
}

func (t *entryText) entry(section string, index int) (*Entry, error) {
	e := &Entry{Name: t.Name, Meaning: t.Meaning, Pipe: t.Pipe, section: section, index: index,
		except: t.Except, fixed: t.Fixed, crossCore: t.CrossCore}
	all, err := e.read(t.All, 0)
	if err != nil {
		return nil, err
	}
	e.computable, err = e.read(t.Also, 0)
	if err != nil {
		return nil, err
	}
	for i, own := range []any{t.On2201, t.On3002, t.On2002, t.On1001} { // in the order of Arch.column
		value, err := e.read(own, all)
		if err != nil {
			return nil, err
		}
		e.byArch[1+i] = value
		e.computable |= value
	}
	return e, nil
}

func (e *Entry) read(value any, ifAbsent uint32) (uint32, error) {
	switch value {
	case nil:
		return ifAbsent, nil
	case false:
		return 0, nil
	}
	return e.parse(fmt.Sprint(value), 0)
}
