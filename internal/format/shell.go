package format

import (
	"regexp"
	"strings"
)

var shellSafe = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// ShellJoin spells a command line for a POSIX shell.
func ShellJoin(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if !shellSafe.MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// AsPath keeps a folder from being taken for the built-in operator of its name.
func AsPath(path string) string {
	if strings.ContainsAny(path, `./\`) {
		return path
	}
	return "./" + path
}
