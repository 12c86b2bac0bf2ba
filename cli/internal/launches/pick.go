package launches

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

// A Choice is the flag that narrows down which launch is shown: to a number, counted from 1, or to a kernel's name.
// The zero value allows all.
type Choice struct {
	number int
	kernel string
}

// Set reads the flag.
func (c *Choice) Set(text string) error {
	number, err := strconv.Atoi(text)
	switch {
	case text == "" || err == nil && number < 1:
		return errors.New("it must be a kernel's name, or a launch's number, counted from 1")
	case err == nil:
		*c = Choice{number: number}
	default:
		*c = Choice{kernel: text}
	}
	return nil
}

// Type is for the flag's help.
func (c *Choice) Type() string { return "N|KERNEL" }

func (c *Choice) String() string {
	if c.number > 0 {
		return strconv.Itoa(c.number)
	}
	return c.kernel
}

// Allows reports whether a launch may be shown. A template's name stands for all of its instances.
func (c *Choice) Allows(number int, kernel string) bool {
	template, _, _ := strings.Cut(kernel, "<")
	return *c == Choice{} || c.number == number || c.kernel != "" && (c.kernel == kernel || c.kernel == template)
}

// Missed says why the choice allows none of a program's launches.
func (c *Choice) Missed(all []*sim.Report) error {
	if c.number > 0 {
		return fmt.Errorf("--launch %d: the program made %s", c.number, format.Counted(len(all), "launch"))
	}
	var names []string
	for _, k := range ByKernel(all) {
		names = append(names, k.Name)
	}
	slices.Sort(names)
	return fmt.Errorf("--launch %s: no kernel of that name was launched; there were %s", c.kernel, format.ListOrNone(names))
}

// Outranks reports whether a launch is more worth showing than an earlier one, which may be nil. The first to fail
// outranks all others, and else the longest does.
func Outranks(launch, earlier *sim.Report) bool {
	return earlier == nil || earlier.Err() == nil && (launch.Err() != nil || launch.DurationUs > earlier.DurationUs)
}
