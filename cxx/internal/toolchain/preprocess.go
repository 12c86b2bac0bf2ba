package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
)

// A unit is a source on its way to an object.
type unit struct {
	project.Source
	// Unit is nil if the source could not be preprocessed.
	*rewrite.Unit
	// missingHeaders are the vendor's headers that it includes and that we lack.
	missingHeaders []lack
	// errors and warnings are the compiler's.
	errors, warnings string
	object           string
}

// preprocessProgram returns the units of a program, with those of its folder that they turn out to need.
func (b *builder) preprocessProgram(ctx context.Context, program *project.Program) ([]*unit, error) {
	var units []*unit
	for sources := program.Sources; len(sources) > 0; {
		more, err := each(sources, func(s project.Source) (*unit, error) { return b.preprocess(ctx, s) })
		if err != nil {
			return nil, err
		}
		units = outermost(append(units, more...))
		if slices.ContainsFunc(units, func(u *unit) bool { return u.Unit == nil }) {
			return nil, b.judge(units)
		}
		if !program.HasSpares() {
			break
		}
		var outlines []rewrite.Outline
		for _, u := range units {
			outlines = append(outlines, u.Outline())
		}
		if sources, err = program.Providers(outlines); err != nil {
			return nil, err
		}
	}
	return units, nil
}

// outermost leaves out the units that another includes. Of two that include each other, the first stays.
func outermost(units []*unit) []*unit {
	for i := len(units) - 1; i >= 0; i-- {
		inner := units[i]
		if slices.ContainsFunc(units, func(u *unit) bool { return u != inner && u.includes(inner.Path) }) {
			units = slices.Delete(units, i, i+1)
		}
	}
	return units
}

func (u *unit) includes(path string) bool {
	wanted, err := os.Stat(path)
	return err == nil && u.Unit != nil && u.Reads(func(read string) bool {
		if filepath.Base(read) != filepath.Base(path) {
			return false
		}
		info, err := os.Stat(read)
		return err == nil && os.SameFile(info, wanted)
	})
}

var (
	missingHeader  = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: fatal error: (?:(.+): No such file|'(.+)' file not found)`)
	aclnnHeader    = regexp.MustCompile(`^(?:\w+/)*aclnn_(\w+)\.h$`)
	launcherHeader = regexp.MustCompile(`\baclrtlaunch_(\w+)\.h\b`)
)

// preprocess stops at a header that is missing, as the compiler does. If that is a launcher's, or one of the vendor's
// that we lack, it supplies the launcher or an empty file and starts again.
func (b *builder) preprocess(ctx context.Context, source project.Source) (*unit, error) {
	raw, err := os.ReadFile(source.Path)
	if err != nil {
		return nil, err
	}
	u := &unit{Source: source}
	if slices.Contains(raw, 0) {
		u.errors = source.Path + ": error: this is not text in UTF-8 or GBK; if it is UTF-16, save it as UTF-8\n"
		return u, nil
	}
	generated := map[string]string{firstHeader: firstHeaderText(b.Chip, source.Defines)}
	if ext := filepath.Ext(source.Path); ext == ".asc" || ext == ".cce" {
		generated[firstHeader] += "#include <aicoresim/half.h>\n" // plain C++ may have a half of its own
	}
	if b.Entry != nil {
		generated[firstHeader] += "#include <aicoresim/half.h>\n#include <aicoresim/offer.h>\n" + b.Entry.Header
	}
	found := forwarders{}
	for _, m := range launcherHeader.FindAllStringSubmatch(string(raw), -1) { // which saves a start for each
		generated[m[0]] = rewrite.LauncherHeader(m[1])
	}
	for {
		text, messages, err := b.runPreprocessor(ctx, source, generated, found)
		if macros := ownStructs(generated[firstHeader], text); macros != "" {
			generated[firstHeader] = macros + generated[firstHeader]
			continue
		}
		if err == nil {
			if u.Unit, err = rewrite.Parse(text); err != nil {
				u.errors = fmt.Sprintln(err)
			}
			u.warnings = messages
			return u, nil
		}
		if refused := new(CompileError); !errors.As(err, &refused) {
			return nil, err
		}
		if supplied, err := b.supplyAclnn(messages, generated); err != nil {
			return nil, err
		} else if supplied {
			continue
		}
		if !b.forward(messages, found) && !b.supply(u, messages, generated) {
			u.errors = messages
			return u, nil
		}
	}
}

func (b *builder) runPreprocessor(ctx context.Context, s project.Source, generated map[string]string, found forwarders) (
	text, messages string, err error,
) {
	dir, err := b.cache.files("headers", generated)
	if err != nil {
		return "", "", err
	}
	forwarding, err := b.forwarderFlags(found)
	if err != nil {
		return "", "", err
	}
	return b.compiler.run(ctx, "", slices.Concat(b.compiler.preprocessFlags(), forwarding,
		prefixed("-D", chipMacros(b.Chip), s.Defines), prefixed("-I", s.Includes),
		prefixed("-isystem", []string{b.includeDir(), dir}), []string{"-include", firstHeader, s.Path})...)
}

// supply generates the header that the preprocessor missed, and reports whether it could.
func (b *builder) supply(u *unit, messages string, generated map[string]string) bool {
	m := missingHeader.FindStringSubmatch(messages)
	if m == nil {
		return false
	}
	header := m[3] + m[4]
	if _, tried := generated[header]; tried || strings.Contains(header, "..") || !filepath.IsLocal(header) {
		return false
	}
	if launcher := launcherHeader.FindStringSubmatch(header); launcher != nil {
		generated[header] = rewrite.LauncherHeader(launcher[1])
		return true
	}
	if !vendorHeader.MatchString(header) {
		return false
	}
	line, _ := strconv.Atoi(m[2]) // digits
	generated[header] = ""
	u.missingHeaders = append(u.missingHeaders, lack{header, rewrite.Place{File: m[1], Line: line}})
	return true
}

// supplyAclnn does the same for the header of an operator project.
func (b *builder) supplyAclnn(messages string, generated map[string]string) (bool, error) {
	m := missingHeader.FindStringSubmatch(messages)
	if m == nil || b.AclnnHeader == nil {
		return false, nil
	}
	header := m[3] + m[4]
	operator := aclnnHeader.FindStringSubmatch(header)
	if _, tried := generated[header]; tried || operator == nil {
		return false, nil
	}
	text, err := b.AclnnHeader(operator[1], m[1])
	if err == nil && text == "" {
		err = b.refuse(fmt.Sprintf("%s:%s: error: no operator project nearby defines what %s calls; name its folder after the caller's. "+
			"The operators that come with the vendor's toolkit are closed", m[1], m[2], header))
	}
	generated[header] = text
	return true, err
}
