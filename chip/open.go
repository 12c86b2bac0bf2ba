package chip

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Open returns the chip that a command line names: a chip file (.toml), the vendor's platform file (.ini), or
// anything that [Lookup] takes.
func Open(nameOrPath string) (*Chip, error) {
	extension := filepath.Ext(nameOrPath)
	var parse func(text []byte, stem string) (*Chip, error)
	switch strings.ToLower(extension) {
	case ".toml":
		parse = parseTOML
	case ".ini":
		parse = parseINI
	case "":
		return Lookup(nameOrPath)
	default:
		return nil, fmt.Errorf("%s: a chip file's name must end in .toml or .ini", nameOrPath)
	}
	raw, err := os.ReadFile(nameOrPath)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	c, err := parse(text, strings.TrimSuffix(filepath.Base(nameOrPath), extension))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return c, nil
}

// named gives a chip from a file its name. A built-in SoC's name is kept for that SoC alone, so that a report never
// passes a changed chip off as the vendor's.
func (c *Chip) named(name string) (*Chip, error) {
	c.Name = strings.TrimSpace(name)
	if s := findSoC(name); s != nil {
		if c.Name = s.Name; *c != s.chip {
			c.Name = strings.TrimSpace(name) + "-custom"
		}
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	return c, nil
}
