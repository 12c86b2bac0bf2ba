package rewrite

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A token is a word, a literal or one sign of punctuation. Only "::", "->" and "..." are longer signs, so that "<<<"
// and "<< <" read alike.
type token struct {
	text   string
	offset int
	line   int32
	file   int32 // an index into Unit.files
}

// A file is what a line marker names.
type file struct {
	path   string
	quoted string // as the marker spells it
	system bool
}

func (t token) end() int { return t.offset + len(t.text) }

func (t token) isWord() bool {
	return isWordByte(t.text[0]) && !isDigit(t.text[0]) && !strings.Contains(t.text, `"`)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

// scan splits C++, preprocessed or not. Comments and directives give no tokens.
func scan(text string) ([]token, []file) {
	tokens := make([]token, 0, len(text)/5)
	files := []file{{}}
	line, startsLine := int32(1), true
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '\n':
			i, line, startsLine = i+1, line+1, true
		case c <= ' ':
			i++
		case c == '#' && startsLine:
			directive := text[i : i+lineLength(text[i:])]
			if f, next, ok := lineMarker(directive); ok {
				files, line = append(files, f), next-1
			}
			i += len(directive)
		case c == '/' && commentLength(text[i:]) > 0:
			comment := text[i : i+commentLength(text[i:])]
			i, line = i+len(comment), line+int32(strings.Count(comment, "\n"))
		default:
			t := token{text[i : i+tokenLength(text[i:])], i, line, int32(len(files) - 1)}
			if c == 'R' || c == 'u' || c == 'U' || c == 'L' {
				line += int32(strings.Count(t.text, "\n")) // a raw string may span lines
			}
			tokens, i, startsLine = append(tokens, t), t.end(), false
		}
	}
	return tokens, files
}

// lineMarker reads `# 12 "path" flags`.
func lineMarker(directive string) (f file, line int32, ok bool) {
	number, rest, _ := strings.Cut(strings.TrimPrefix(directive, "# "), " ")
	n, err := strconv.ParseInt(number, 10, 32)
	if err != nil || !strings.HasPrefix(rest, `"`) {
		return file{}, 0, false
	}
	quoted := rest[:quotedLength(rest)]
	return file{unescape(strings.Trim(quoted, `"`)), quoted, strings.Contains(rest[len(quoted):], "3")}, int32(n), true
}

// unescape keeps the bytes of a path that is not UTF-8, which strconv.Unquote would replace.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out bytes.Buffer
	for s != "" {
		c, rest := s[0], s[1:]
		if c == '\\' {
			if r, _, tail, err := strconv.UnquoteChar(s, '"'); err == nil {
				c, rest = byte(r), tail
			}
		}
		out.WriteByte(c)
		s = rest
	}
	return out.String()
}

// lineLength takes in the lines that a backslash joins.
func lineLength(s string) int {
	for n := range len(s) {
		if s[n] == '\n' && !strings.HasSuffix(s[:n], `\`) && !strings.HasSuffix(s[:n], "\\\r") {
			return n
		}
	}
	return len(s)
}

func commentLength(s string) int {
	if strings.HasPrefix(s, "//") {
		return lineLength(s)
	}
	if inside, ok := strings.CutPrefix(s, "/*"); ok {
		_, rest, _ := strings.Cut(inside, "*/")
		return len(s) - len(rest)
	}
	return 0
}

func tokenLength(s string) int {
	switch c := s[0]; {
	case c == '"' || c == '\'':
		return quotedLength(s)
	case isDigit(c):
		return numberLength(s)
	case isWordByte(c):
		n := 1
		for n < len(s) && isWordByte(s[n]) {
			n++
		}
		if n < len(s) && s[n] == '"' && isOneOf(s[:n], "R", "u8R", "uR", "UR", "LR") {
			return n + rawLength(s[n:])
		}
		return n
	case strings.HasPrefix(s, "::"), strings.HasPrefix(s, "->"):
		return 2
	case strings.HasPrefix(s, "..."):
		return 3
	}
	return 1
}

// numberLength takes in the separators of 1'000, which open no character literal.
func numberLength(s string) int {
	n := 1
	for n < len(s) && (isWordByte(s[n]) || s[n] == '.' || s[n] == '\'' && n+1 < len(s) && isWordByte(s[n+1])) {
		n++
	}
	return n
}

// quotedLength ends a literal that lacks its closing quote with its line, as the compiler does.
func quotedLength(s string) int {
	for n := 1; n < len(s); n++ {
		switch {
		case s[n] == s[0]:
			return n + 1
		case s[n] == '\n':
			return n
		case s[n] == '\\' && n+1 < len(s) && s[n+1] != '\n':
			n++
		}
	}
	return len(s)
}

func rawLength(s string) int {
	delimiter, _, _ := strings.Cut(s[1:], "(")
	closing := ")" + delimiter + `"`
	if n := strings.Index(s, closing); n >= 0 {
		return n + len(closing)
	}
	return len(s)
}

func isOneOf(s string, list ...string) bool { return slices.Contains(list, s) }
