package cli

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProgressGivesWayToText(t *testing.T) {
	for terminal, want := range map[bool]string{true: "\r1 of 2\r      \rlog\n", false: "log\n"} {
		var screen bytes.Buffer
		c := &console{w: &screen, terminal: terminal}
		c.progress(func() string { return "1 of 2" })
		fmt.Fprintln(c, "log")
		c.clear()
		assert.Equal(t, want, screen.String())
	}
}

func TestOnlyTheWholeFillsAGauge(t *testing.T) {
	for share, want := range map[float64]string{0: "0 0%", 0.001: "1 0%", 0.5: "15 50%", 0.999: "29 99%", 1: "30 100%",
		1.001: "30 101%"} {
		full, empty := bar(share)
		assert.Equal(t, want, fmt.Sprint(width(full), " ", percent(share)))
		assert.Equal(t, barCells, width(full+empty))
	}
	full, _ := bar(math.NaN())
	assert.Empty(t, full)
}

func TestTableAlignsColouredCells(t *testing.T) {
	var screen bytes.Buffer
	tab := table{right: []int{1}}
	tab.add(palette(true).bad("a"), "1", "x")
	tab.add("long", "100")
	tab.write(&screen)
	assert.Equal(t, "\x1b[1;31ma\x1b[0m       1  x\nlong  100\n", screen.String())
}
