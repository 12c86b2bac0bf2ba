package cmake

import (
	"regexp"
	"slices"
	"strings"
)

type command struct {
	name      string // in lower case
	arguments []argument
	line      int
}

type argument struct {
	text   string
	quoted bool
}

// A lexeme is a comment, a bracket, or a quoted or bare argument. A bare one may hold quotes, as -DNAME="a b" does.
var lexeme = regexp.MustCompile(`(?s)#\[=*\[.*?\]=*\]|#[^\n]*|\[=*\[.*?\]=*\]|[()]|"(?:\\.|[^"\\])*"|` +
	`(?:\\.|[^\s()#"\\])(?:\\.|[^\s()#"\\]|"[^"\n]*")*`)

// parse splits a file into commands. Brackets within a command's own stay as arguments, for conditions.
func parse(text string) []command {
	text = strings.TrimPrefix(text, "\uFEFF")
	var commands []command
	var current command
	depth, line, counted := 0, 1, 0
	for _, at := range lexeme.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		switch {
		case word[0] == '#':
		case depth == 0 && word == "(":
			depth++
		case depth == 0:
			line, counted = line+strings.Count(text[counted:at[0]], "\n"), at[0]
			current = command{name: strings.ToLower(word), line: line}
		case depth == 1 && word == ")":
			commands, depth = append(commands, current), 0
		case word[0] == '"':
			current.arguments = append(current.arguments, argument{word[1 : len(word)-1], true})
		default:
			switch word {
			case "(":
				depth++
			case ")":
				depth--
			}
			current.arguments = append(current.arguments, argument{text: word})
		}
	}
	return commands
}

// block returns the parts of the if, foreach or like block that starts the commands, each with the command that heads
// it, and what follows the block.
func block(commands []command) (parts [][]command, rest []command) {
	opener, depth, first := commands[0].name, 0, 0
	for i, c := range commands {
		switch {
		case c.name == opener:
			depth++
		case c.name == "end"+opener:
			if depth--; depth == 0 {
				return append(parts, commands[first:i]), commands[i+1:]
			}
		case depth == 1 && opener == "if" && (c.name == "elseif" || c.name == "else"):
			parts, first = append(parts, commands[first:i]), i
		}
	}
	return append(parts, commands[first:]), nil
}

// Calls gives each command of a file as its name and its words, with nothing expanded. It is for lists whose conditions
// rest on a build system that is not there, so it keeps every branch but that of a build for debugging.
func Calls(text string) (calls [][]string) {
	for commands := parse(text); len(commands) > 0; {
		words := []string{commands[0].name}
		for _, a := range commands[0].arguments {
			words = append(words, a.text)
		}
		if words[0] == "if" && strings.Contains(strings.Join(words, " "), "STREQUAL Debug") {
			parts, rest := block(commands)
			commands = append(slices.Concat(parts[min(1, len(parts)):]...), rest...)
			continue
		}
		calls, commands = append(calls, words), commands[1:]
	}
	return calls
}
