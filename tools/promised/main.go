// Command promised keeps the list of Go names that stay compatible from release to release, .ci/promised.
//
//	go run ./tools/promised add [CHECKOUT]   adds the names that the manual, the examples and the starter show
//	go run ./tools/promised breaks           reads apidiff's complaints, and fails on those about a listed name
//
// Both run from the module's root. A test fails while a name is shown but not listed.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

const listPath = ".ci/promised"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	promised, err := readList(listPath)
	if err != nil {
		return err
	}
	switch {
	case len(args) == 1 && args[0] == "breaks":
		return failOnBreaks(promised, os.Stdin)
	case len(args) == 1 && args[0] == "add":
		return addShown(promised, ".")
	case len(args) == 2 && args[0] == "add":
		return addShown(promised, args[1])
	}
	return errors.New("usage: promised add [CHECKOUT], or promised breaks")
}

func addShown(promised *list, root string) error {
	shown, err := shownNames(root)
	if err != nil {
		return err
	}
	for _, name := range promised.missing(shown) {
		promised.entries[name] = true
	}
	return promised.write(listPath)
}

func failOnBreaks(promised *list, apidiff io.Reader) error {
	complaints, err := io.ReadAll(apidiff)
	if err != nil {
		return err
	}
	packages, err := loadPackages(".")
	if err != nil {
		return err
	}
	if broken := breaks(string(complaints), promised, packages); len(broken) > 0 {
		return fmt.Errorf("these changes break what %s promises:\n%s", listPath, strings.Join(broken, "\n"))
	}
	return nil
}
