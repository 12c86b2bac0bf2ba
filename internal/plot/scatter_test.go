package plot_test

import (
	"bytes"
	"encoding/xml"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/internal/plot"
)

type mark struct {
	D     string `xml:"d,attr"`
	Title string `xml:"title"`
}

// draw returns the texts of a plot, and its marks with the legend's first.
func draw(t *testing.T, title string, points ...plot.Point) (texts []string, marks []mark) {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, plot.Scatter(&out, title, points))
	var svg struct {
		Texts []string `xml:"text"`
		Paths []mark   `xml:"path"`
	}
	require.NoError(t, xml.Unmarshal(out.Bytes(), &svg))
	for _, p := range svg.Paths {
		if p.Title != "" {
			marks = append(marks, p)
		}
	}
	return svg.Texts, marks
}

func TestPointsLieOnLogarithmicAxes(t *testing.T) {
	texts, marks := draw(t, "", plot.Point{Measured: 1, Predicted: 100, Series: "a"}, plot.Point{Measured: 10, Predicted: 10, Series: "a"})
	require.Len(t, marks, 3)
	assert.Contains(t, marks[1].D, "M64.0 40.0", "top left")
	assert.Contains(t, marks[2].D, "M284.0 260.0", "the middle")
	assert.Subset(t, texts, []string{"1", "10", "100", "a"})
}

func TestTextStaysText(t *testing.T) {
	const hostile = `</text><script>"&`
	texts, marks := draw(t, hostile, plot.Point{Measured: 2, Predicted: 3, Series: hostile, Label: hostile})
	assert.Equal(t, hostile, texts[0])
	assert.Equal(t, hostile+": measured 2 µs, predicted 3 µs", marks[1].Title)
}

func TestPointsWithNoPlaceAreLeftOut(t *testing.T) {
	for _, v := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		_, marks := draw(t, "", plot.Point{Measured: v, Predicted: 1, Series: "a"}, plot.Point{Measured: 1, Predicted: v, Series: "a"})
		assert.Empty(t, marks, v)
	}
}
