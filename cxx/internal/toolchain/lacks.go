package toolchain

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
	"github.com/aicoresim/aicoresim/internal/spelling"
)

// A lack is a name or a header of the vendor's that we do not have, and where the user wants it.
type lack struct {
	name string
	rewrite.Place
}

func (l lack) isHeader() bool { return strings.Contains(l.name, ".") }

// vendorNames has the public names of Ascend C, whether we have them or not. It tells a call that we lack from a typo
// where `using namespace AscendC` leaves no scope to go by.
//
//go:embed vendor_names.txt
var vendorNames string

var (
	vendorScope = regexp.MustCompile(`^(AscendC|matmul|matmul_tiling|platform_ascendc|ge|gert|fe)(::|$)|^(optiling|ops)(::Op\w+)?$`)
	// vendorWord matches the runtime's names, and the compiler's own words and intrinsics.
	vendorWord   = regexp.MustCompile(`^(acl[a-zA-Z]\w+|ACL_\w+|ACLRT_\w+|ASCENDC?_\w+|asc_\w+|Hccl\w+|KERNEL_TYPE_\w+|__[a-z]\w+__)$`)
	vendorHeader = regexp.MustCompile(`^((acl|aclnn|aclnnop|adv_api|basic_api|c_api|simt_api|lib|tiling|register|graph|` +
		`exe_graph|hccl|platform|ascendc|tensor_api|utils/(std|debug|tiling|base))/|acl\w+\.h$|kernel_(operator|tiling|utils|` +
		`tensor|tpipe|common|type|log|struct|macros|event|basic|vec|cube)|tikicpulib|cpu_debug|hcomm/|hccl\w*\.h$|(acl)?shmem\w*\.h$)`)
)

// A vocabulary is what our headers have.
type vocabulary struct {
	words, headers, vendors []string
}

func (b *builder) vocabulary() vocabulary {
	v := vocabulary{vendors: strings.Fields(vendorNames)}
	words := map[string]bool{}
	for path, text := range b.kit {
		header, isHeader := strings.CutPrefix(path, "include/")
		if !isHeader {
			continue
		}
		if !strings.HasPrefix(header, "aicoresim/") {
			v.headers = append(v.headers, header)
		}
		// The generated calls are not for users, and a macro's name is in a directive.
		if header != "aicoresim/calls.h" {
			for _, word := range rewrite.WordsOf(strings.ReplaceAll(text, "#define", "")) {
				words[word] = true
			}
		}
	}
	slices.Sort(v.headers)
	v.words = slices.Sorted(maps.Keys(words))
	return v
}

func (v vocabulary) isVendors(scope, word string) bool {
	if scope != "" {
		return vendorScope.MatchString(scope)
	}
	return vendorWord.MatchString(word) || isOmittedName(word) || slices.Contains(v.vendors, word)
}

var (
	errorLine = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: error: (.*)$`)
	// unknownName has the ways in which g++, and then clang, say that a name is not declared.
	unknownName = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`'(?P<word>\w+)' is not a member of '(?P<scope>[^']+)'(?: \{aka '(?P<scope>[^']+)'\})?`,
		`'(?P<word>\w+)' in (?:namespace )?'(?P<scope>[^']+)'(?: \{aka '(?P<scope>[^']+)'\})? does not name a`,
		`'(?P<scope>[^']+)'(?: \{aka '(?P<scope>[^']+)'\})? has no (?:non-static data )?member named '(?P<word>\w+)'`,
		`'(?:(?P<scope>[^']+)::)?(?P<word>\w+)' (?:was not declared|has not been declared|does not name a)`,
		`no (?:member|type|template) named '(?P<word>\w+)'(?: in (?:namespace )?'(?P<scope>[^']+)')?`,
		`(?:use of undeclared identifier|unknown type name) '(?P<word>\w+)'`,
	}, "|") + `)`)
)

// lacksIn finds the vendor's names among those that the compiler did not know. A bare name that we do have lacks only
// its namespace or its header, which the compiler says well.
func (v vocabulary) lacksIn(messages string) []lack {
	var lacks []lack
	for _, e := range errorLine.FindAllStringSubmatch(messages, -1) {
		parts := map[string]string{}
		for i, text := range unknownName.FindStringSubmatch(e[3]) {
			if text != "" {
				parts[unknownName.SubexpNames()[i]] = text
			}
		}
		scope, name := plainName(parts["scope"]), parts["word"]
		if name == "" || !v.isVendors(scope, name) || scope == "" && slices.Contains(v.words, name) {
			continue
		}
		if scope != "" {
			name = scope + "::" + name
		}
		line, _ := strconv.Atoi(e[2]) // digits
		lacks = append(lacks, lack{name, rewrite.Place{File: e[1], Line: line}})
	}
	return lacks
}

// explain lists each name once, at its first use. What is left out on purpose speaks alone.
func (v vocabulary) explain(lacks []lack) string {
	if text := explainOmission(lacks); text != "" {
		return text
	}
	var names []string
	var rows strings.Builder
	table := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
	for _, l := range lacks {
		if !slices.Contains(names, l.name) {
			names = append(names, l.name)
			fmt.Fprintf(table, "  %s:\t%s%s\n", l.Place, l.name, v.nearest(l.name))
		}
	}
	_ = table.Flush() // a Builder never fails
	switch len(names) {
	case 0:
		return ""
	case 1:
		return "the program uses a name that aicoresim does not have:\n" + rows.String()
	}
	return fmt.Sprintf("the program uses %d names that aicoresim does not have:\n%s", len(names), rows.String())
}

// nearest words the name of ours that is spelt most like one that we lack, or returns nothing if none is close.
func (v vocabulary) nearest(name string) string {
	candidates := v.headers
	if !strings.Contains(name, ".") {
		_, name = splitName(name)
		// Our headers' other words are parameters and private parts.
		candidates = slices.DeleteFunc(slices.Clone(v.words), func(word string) bool {
			return word == name || !v.isVendors("", word) && (word != strings.ToUpper(word) || name != strings.ToUpper(name))
		})
	}
	best, least := "", len(name)/3+1
	for _, candidate := range candidates {
		a, b := strings.ToLower(name), strings.ToLower(candidate)
		distance := spelling.Distance(a, b)
		if extends(name, candidate) || extends(candidate, name) {
			distance = min(distance, 1+distance/5)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return " (nearest: " + best + ")"
}

// extends reports whether a name is another with more before or after it, as DataCopy is Copy.
func extends(long, short string) bool {
	return len(short) > 2 && (strings.HasPrefix(long, short) || strings.HasSuffix(long, short))
}
