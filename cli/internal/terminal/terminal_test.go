package terminal

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/internal/format"
)

func TestProgressGivesWayToText(t *testing.T) {
	for terminal, want := range map[bool]string{true: "\r1 of 2\r      \rlog\n", false: "log\n"} {
		var screen bytes.Buffer
		c := &Console{out: &screen, terminal: terminal}
		c.Progress(func() string { return "1 of 2" })
		fmt.Fprintln(c, "log")
		c.Clear()
		assert.Equal(t, want, screen.String())
	}
}

func TestOnlyTheWholeFillsAGauge(t *testing.T) {
	for share, want := range map[float64]string{0: "0 0%", 0.001: "1 0%", 0.5: "15 50%", 0.999: "29 99%", 1: "30 100%",
		1.001: "30 101%"} {
		full, empty := Bar(share)
		assert.Equal(t, want, fmt.Sprint(Width(full), " ", format.Percent(share)))
		assert.Equal(t, barCells, Width(full+empty))
	}
	full, _ := Bar(math.NaN())
	assert.Empty(t, full)
}

func TestTableAlignsColouredCells(t *testing.T) {
	var screen bytes.Buffer
	tab := Table{Right: []int{1}}
	tab.Add(Palette(true).Bad("a"), "1", "x")
	tab.Add("long", "100")
	tab.Write(&screen)
	assert.Equal(t, "\x1b[1;31ma\x1b[0m       1  x\nlong  100\n", screen.String())
}
