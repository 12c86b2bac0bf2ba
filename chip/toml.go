package chip

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// fileFormat is the version of the chip file that this package writes, and the newest that it reads.
const fileFormat = 1

// parseTOML reads a chip file. Unless the file says otherwise, the chip is named after it.
func parseTOML(text []byte, stem string) (*Chip, error) {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return nil, withLine(err, text)
	}
	if err := checkFormat(document["format"]); err != nil {
		return nil, err
	}
	fitted, err := takeFit(document)
	if err != nil {
		return nil, err
	}
	figures, err := flatValues(document)
	if err != nil {
		return nil, err
	}
	baseName, ok := figures["base"]
	if !ok {
		return nil, fmt.Errorf("base is missing: name the chip to start from, as in base = %q", defaultSoC)
	}
	name := cmp.Or(figures["name"], stem)
	for _, key := range []string{"format", "base", "name"} {
		delete(figures, key)
	}
	base, err := Lookup(baseName)
	if err != nil {
		return nil, fmt.Errorf("base: %w", err)
	}
	c, err := base.With(figures)
	if err != nil {
		return nil, err
	}
	if fitted.Digest == c.timedDigest() {
		c = c.WithFit(fitted.Fit)
	}
	return c.named(name)
}

// withLine quotes the line of a syntax error, which shows the key.
func withLine(err error, text []byte) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	row, _ := syntax.Position()
	lines := strings.Split(string(text), "\n")
	line := strings.TrimSpace(lines[min(row, len(lines))-1])
	if unquotedText.MatchString(line) {
		err = fmt.Errorf(`%w; a name, or a size such as "256 KB", needs quotes`, err)
	}
	return fmt.Errorf("line %d, %.80q: %w", row, line, err)
}

var unquotedText = regexp.MustCompile(`^\w+\s*=[^"'#]*[A-Za-z]`)

// checkFormat comes first, since a newer file may differ in any other way. A file that states no format is format 1.
func checkFormat(value any) error {
	switch format, _ := parseNumber(fmt.Sprint(value)); {
	case format > fileFormat:
		return fmt.Errorf("the file has format %v and this aicoresim reads up to format %d: use a newer aicoresim",
			format, fileFormat)
	case format != fileFormat && value != nil:
		return fmt.Errorf("format = %#v: must be %d", value, fileFormat)
	}
	return nil
}

func flatValues(document map[string]any) (map[string]string, error) {
	values := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		if isSupportKey(key) {
			if err := flattenSupport(values, key, document[key]); err != nil {
				return nil, err
			}
			continue
		}
		switch document[key].(type) {
		case map[string]any, []any:
			return nil, fmt.Errorf("%q is a table or a list: a chip file has only lines of key = value", key)
		}
		values[key] = fmt.Sprint(document[key])
	}
	return values, nil
}

// flattenSupport undoes TOML's nesting of dotted keys, and joins a list into words.
func flattenSupport(values map[string]string, key string, value any) error {
	if _, twice := values[key]; twice {
		return fmt.Errorf("%s is given twice", key)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if err := flattenSupport(values, key+"."+name, value[name]); err != nil {
				return err
			}
		}
	case []any:
		values[key] = cmp.Or(strings.Trim(fmt.Sprint(value), "[]"), "false")
	default:
		values[key] = fmt.Sprint(value)
	}
	return nil
}

const supportHeader = `
# What the chip supports, where that differs from the base. "aicoresim chips NAME --support" lists the keys.
# types.Exp = "float32"
`

const fileHeader = `# A chip for aicoresim: give this file to --chip. A figure that is left out is the base chip's.
# Dependent figures and timing parameters are commented out, so that they follow the other figures and the
# simulator's calibration; remove the # to set one. A size may be written as "256 KB".

`

// WriteTOML writes the chip as a commented file for a user to edit and for [Open] to read.
func (c *Chip) WriteTOML(w io.Writer) error {
	base := c.baseSoC().Name
	var b strings.Builder
	fmt.Fprintf(&b, "%sformat = %d\nbase = %q\n", fileHeader, fileFormat, base)
	if c.Name == base {
		b.WriteString("# name = \"MyChip\" # by default, the file's name\n")
	} else {
		fmt.Fprintf(&b, "name = %q\n", c.Name)
	}
	if err := c.writeFit(&b); err != nil {
		return err
	}
	for _, shown := range c.Figures() {
		f := builtIn().byKey[shown.Key]
		if f == nil { // an entry of the support table
			continue
		}
		fmt.Fprintf(&b, "\n# %s\n# %s\n", f.caption(), strings.TrimSuffix(string(shown.Basis)+": "+shown.Source, ": "))
		if shown.Basis != SetByUser && shown.Basis != Fitted && (f.Follows != "" || f.isTiming()) {
			b.WriteString("# ")
		}
		fmt.Fprintf(&b, "%s = %s\n", f.key, f.text(c))
	}
	b.WriteString(supportHeader)
	for _, e := range c.changedEntries() {
		fmt.Fprintf(&b, "%s = %#v\n", e.key(), c.entryFigure(e).Value)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// caption is the figure's meaning, with its unit and what it follows.
func (f *figure) caption() string {
	caption := f.Meaning
	if f.hasDimension() {
		caption += " (" + f.Unit + ")"
	}
	if f.Follows != "" {
		caption += "; follows " + f.Follows
	}
	return caption
}
