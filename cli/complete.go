package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

const (
	wholeWord = cobra.ShellCompDirectiveNoFileComp
	wordStart = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
)

// complete teaches the shell a command's operator argument, and the values of whichever of these flags it has.
func (a *app) complete(cmd *cobra.Command) {
	cmd.ValidArgsFunction = firstArgument(a.operatorNames())
	faultKinds := choices(wholeWord, format.Texts(diag.Kinds())...)
	for flag, complete := range map[string]cobra.CompletionFunc{
		"chip":      choices(cobra.ShellCompDirectiveDefault, chipNames()...),
		"set":       completeFigures,
		"dtype":     choices(wholeWord, "float16", "bfloat16", "float32"),
		"l2":        choices(wholeWord, "cold", "warm"),
		"log-level": choices(wholeWord, "debug", "info", "warn", "error"),
		"enable":    faultKinds,
		"disable":   faultKinds,
		"shape":     a.ofOperator(format.InputNames, "="),
		"values":    a.ofOperator(format.InputNames, "="),
		"input":     a.ofOperator(format.InputNames, "="),
		"omit":      a.ofOperator(format.InputNames, ""),
		"output":    a.ofOperator(format.OutputNames, "="),
		"expect":    a.ofOperator(format.OutputNames, "="),
		"print":     a.ofOperator(format.OutputNames, ""),
		"attr":      a.ofOperator(format.AttrNames, "="),
		"tune":      a.ofOperator(format.TuningNames, "="),
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails for a flag that the command does not have
	}
}

// choices completes the last item of a comma list.
func choices(directive cobra.ShellCompDirective, words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (found []string, _ cobra.ShellCompDirective) {
		head := typed[:strings.LastIndex(typed, ",")+1]
		for _, word := range words {
			if strings.HasPrefix(head+word, typed) {
				found = append(found, head+word)
			}
		}
		return found, directive
	}
}

func firstArgument(words []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, wholeWord
		}
		return choices(wholeWord, words...)(cmd, args, typed)
	}
}

// ofOperator completes names that depend on the operator that has been typed.
func (a *app) ofOperator(names func(*sim.Operator) []string, suffix string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		i := slices.IndexFunc(a.operators, func(op *sim.Operator) bool { return len(args) > 0 && op.Is(args[0]) })
		if i < 0 || strings.Contains(typed, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		words := names(a.operators[i])
		if suffix == "" {
			return choices(wholeWord, words...)(cmd, args, typed)
		}
		for i := range words {
			words[i] += suffix
		}
		return choices(wordStart, words...)(cmd, args, typed)
	}
}

// completeSources offers folders too, as the shells do beside any filter of extensions.
func completeSources(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"asc", "cpp", "cc", "cxx"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeFigures(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var keys []string
	for _, figure := range chip.Default().Figures() {
		keys = append(keys, figure.Key+"=")
	}
	return choices(wordStart, keys...)(cmd, args, typed)
}

func chipNames() (names []string) {
	for _, c := range chip.All() {
		names = append(append(names, c.Name), c.Products()...)
	}
	return names
}
