// Package plot draws predicted against measured times, as SVG.
package plot

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
)

// A Point is one time, in microseconds.
type Point struct {
	Measured, Predicted float64
	// Series picks the colour and the shape. Label shows when the pointer rests on the point.
	Series, Label string
}

// The layout, in pixels.
const (
	left, top, side = 64, 40, 440
	legendWidth     = 150
	bottom          = top + side
)

// Okabe and Ito's colours, which stay apart for the colour-blind.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

var shapes = []string{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-4.5 4.5 8h-9z", "m0-5 5 5-5 5-5-5z"}

// Scatter draws the points on logarithmic axes, over the band in which a prediction is within 20%. It leaves out
// those that such axes have no place for.
func Scatter(w io.Writer, title string, points []Point) error {
	points = slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return !drawable(p.Measured) || !drawable(p.Predicted) })
	c := canvas{scale: scaleFor(points)}
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" font-family="sans-serif" font-size="12">`,
		left+side+legendWidth, bottom+48)
	c.printf(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	c.printf(`<text x="%d" y="24" font-size="14" font-weight="bold">%s</text>`, left, escape(title))
	c.axes()
	c.points(points)
	c.printf(`</svg>`)
	_, err := c.WriteTo(w)
	return err
}

func drawable(v float64) bool { return v > 0 && !math.IsInf(v, 0) }

// A scale runs from one power of ten to another.
type scale struct{ from, to int }

func scaleFor(points []Point) scale {
	if len(points) == 0 {
		return scale{0, 1}
	}
	least, most := math.Inf(1), 0.0
	for _, p := range points {
		least, most = min(least, p.Measured, p.Predicted), max(most, p.Measured, p.Predicted)
	}
	from := int(math.Floor(math.Log10(least)))
	return scale{from, max(from+1, int(math.Ceil(math.Log10(most))))}
}

// pixels is the length of some decades.
func (s scale) pixels(decades float64) float64 { return decades * side / float64(s.to-s.from) }

func (s scale) offset(v float64) float64 { return s.pixels(math.Log10(v) - float64(s.from)) }

type canvas struct {
	bytes.Buffer
	scale
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) axes() {
	over, under := c.pixels(math.Log10(1.2)), c.pixels(-math.Log10(0.8))
	c.printf(`<path d="M%d %dv%.1fL%.1f %dH%dv%.1fL%.1f %dz" fill="#e4e4e4"/>`,
		left, bottom, -over, left+side-over, top, left+side, under, left+under, bottom)
	for power := c.from; power <= c.to; power++ {
		at, label := c.pixels(float64(power-c.from)), strconv.FormatFloat(math.Pow10(power), 'g', 5, 64)
		c.printf(`<path d="M%.1f %dv%dM%d %.1fh%[3]d" stroke="#ccc"/>`, left+at, top, side, left, bottom-at)
		c.printf(`<text x="%.1f" y="%d" text-anchor="middle">%s</text>`, left+at, bottom+16, label)
		c.printf(`<text x="%d" y="%.1f" text-anchor="end">%s</text>`, left-6, bottom-at+4, label)
	}
	c.printf(`<path d="M%d %dl%d-%[3]d" stroke="#777"/>`, left, bottom, side)
	c.printf(`<text x="%d" y="%d" text-anchor="middle">measured, µs (grey: within 20%%)</text>`, left+side/2, bottom+38)
	c.printf(`<text transform="translate(16 %d) rotate(-90)" text-anchor="middle">predicted, µs</text>`, top+side/2)
}

func (c *canvas) points(points []Point) {
	var series []string
	for _, p := range points {
		i := slices.Index(series, p.Series)
		if i < 0 {
			i, series = len(series), append(series, p.Series)
			y := top + 8 + 18*i
			c.mark(i, left+side+20, float64(y), p.Series)
			c.printf(`<text x="%d" y="%d">%s</text>`, left+side+32, y+4, escape(p.Series))
		}
		c.mark(i, left+c.offset(p.Measured), bottom-c.offset(p.Predicted),
			fmt.Sprintf("%s: measured %.4g µs, predicted %.4g µs", cmp.Or(p.Label, p.Series), p.Measured, p.Predicted))
	}
}

func (c *canvas) mark(series int, x, y float64, label string) {
	c.printf(`<path d="M%.1f %.1f%s" fill="%s" fill-opacity=".7"><title>%s</title></path>`,
		x, y, shapes[series%len(shapes)], colours[series%len(colours)], escape(label))
}

func escape(text string) string {
	var b bytes.Buffer
	_ = xml.EscapeText(&b, []byte(text)) // a Buffer takes everything
	return b.String()
}
