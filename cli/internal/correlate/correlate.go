// Package correlate holds the simulator against a profile of a real chip.
//
// A profile has a row for each launch, with its operator's type, its tensors and its time. [Parse] finds the rows.
// [Profile.Compare] turns each into a call of an operator, simulates every different call once, without values, and
// gives the errors. A row that cannot be a call is a [Skip] with a reason: none is dropped, and none is guessed at.
// [Result.Calibrate] then fits the chip's timing to the rows.
package correlate

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// L2 is the state in which a launch finds the cache. A profile does not record it.
type L2 string

const (
	// Model is as inside a model: the previous operator leaves activations in L2, and weights come from DRAM.
	// So does an activation that the launches since its own have pushed out.
	Model L2 = "model"
	Cold  L2 = "cold"
	Warm  L2 = "warm"
)

// Options say what a profile is compared with.
type Options struct {
	Operators []*sim.Operator
	Chip      *chip.Chip
	L2        L2
	// Progress, if set, is called after each different call, from one goroutine at a time.
	Progress func(done, total int)
}

// A Result is a profile beside its prediction. Its lists are never null.
type Result struct {
	Version    string   `json:"version"`
	Chip       string   `json:"chip"`
	Calibrated bool     `json:"calibrated"`
	Warnings   []string `json:"warnings"`
	// Operators has the errors by name, and Total those of all the rows.
	Operators []Summary `json:"operators"`
	Total     Summary   `json:"total"`
	Rows      []Row     `json:"rows"`
	Skipped   []Skip    `json:"skipped"`
	// Fit is for the caller to set, if it has the result calibrate a chip.
	Fit *Calibration `json:"fit,omitempty"`

	on *chip.Chip
}

// A Row is a launch that was compared.
type Row struct {
	Line int    `json:"line"`
	Name string `json:"name"`
	Op   string `json:"op"`
	// DType is that of the first input, and Attrs are those that follow from the shapes.
	DType       string         `json:"dtype"`
	Shapes      string         `json:"shapes"`
	Attrs       map[string]any `json:"attrs,omitempty"`
	L2          L2             `json:"l2"`
	Note        string         `json:"note,omitempty"`
	MeasuredUs  float64        `json:"measured_us"`
	PredictedUs float64        `json:"predicted_us"`
	// ErrorPercent is above 0 if the prediction is too slow.
	ErrorPercent float64 `json:"error_percent"`

	prediction *prediction
}

// A Summary has the total times of some rows, and the sizes of their errors.
type Summary struct {
	Op            string  `json:"op,omitempty"`
	Rows          int     `json:"rows"`
	MeasuredUs    float64 `json:"measured_us"`
	PredictedUs   float64 `json:"predicted_us"`
	MedianPercent float64 `json:"median_percent"`
	MeanPercent   float64 `json:"mean_percent"`
	P90Percent    float64 `json:"p90_percent"`
}

// A launch is a row on its way to the result.
type launch struct {
	*record
	measuredUs float64
	*prediction
}

// Compare predicts each row whose operator is among the options'. Its only error is the context's.
func (p *Profile) Compare(ctx context.Context, o Options) (*Result, error) {
	launches, different := p.launches(o)
	if err := predictAll(ctx, different, o); err != nil {
		return nil, err
	}
	result := &Result{
		Version:    sim.Version,
		Chip:       o.Chip.Name,
		Calibrated: o.Chip.Calibrated,
		Warnings:   append([]string{}, p.evidence().warnings(o.Chip)...),
		Operators:  []Summary{},
		Rows:       []Row{},
		Skipped:    []Skip{},
		on:         o.Chip,
	}
	byOperator := map[string][]Row{}
	for _, l := range launches {
		if l.why != nil {
			result.Skipped = append(result.Skipped, Skip{l.line, l.cells[colType], l.why.Reason, l.why.Detail})
			continue
		}
		row := l.row()
		result.Rows = append(result.Rows, row)
		byOperator[row.Op] = append(byOperator[row.Op], row)
	}
	for _, op := range slices.Sorted(maps.Keys(byOperator)) {
		result.Operators = append(result.Operators, summarise(op, byOperator[op]))
	}
	result.Total = summarise("", result.Rows)
	return result, nil
}

// launches has one for each row. The predictions that they share are yet to be made.
func (p *Profile) launches(o Options) (launches []launch, different []*prediction) {
	known, outOfL2 := map[string]*prediction{}, p.outOfL2(o.Chip)
	for i := range p.records {
		r := &p.records[i]
		c, us, why := p.interpret(r, o)
		if why != nil {
			launches = append(launches, launch{r, 0, &prediction{why: why}})
			continue
		}
		if o.L2 == Model && c.warm && outOfL2[r] {
			c.warm, c.note = false, strings.TrimPrefix(c.note+"; an input has left L2", "; ")
		}
		key := c.key()
		if known[key] == nil {
			known[key] = &prediction{call: c}
			different = append(different, known[key])
		}
		launches = append(launches, launch{r, us, known[key]})
	}
	return launches, different
}

func (p *Profile) interpret(r *record, o Options) (c *call, measuredUs float64, why *Skip) {
	if r.cells[colType] == "" {
		return nil, 0, skip(notRecorded, "it has no type")
	}
	op := operatorFor(o.Operators, r.cells[colType])
	if op == nil {
		return nil, 0, &Skip{Reason: OtherOperator}
	}
	c, why = p.call(r, op)
	if why != nil {
		return nil, 0, why
	}
	c.warm = o.L2 == Warm || o.L2 == Model && !vendorKernels[op.Name].weights
	measuredUs, why = p.duration(r)
	return c, measuredUs, why
}

func (l launch) row() Row {
	row := Row{
		Line:         l.line,
		Name:         l.cells[colName],
		Op:           l.op.Name,
		Shapes:       l.shapes(),
		Attrs:        l.attrs,
		L2:           Cold,
		Note:         l.note,
		MeasuredUs:   l.measuredUs,
		PredictedUs:  l.us,
		ErrorPercent: 100 * (l.us/l.measuredUs - 1),
		prediction:   l.prediction,
	}
	if len(l.inputs) > 0 {
		row.DType = l.inputs[0].dtype.String()
	}
	if l.warm {
		row.L2 = Warm
	}
	return row
}

func summarise(op string, rows []Row) Summary {
	s := Summary{Op: op, Rows: len(rows)}
	sizes := make([]float64, len(rows))
	for i, row := range rows {
		sizes[i] = math.Abs(row.ErrorPercent)
		s.MeasuredUs += row.MeasuredUs
		s.PredictedUs += row.PredictedUs
		s.MeanPercent += sizes[i] / float64(len(rows))
	}
	slices.Sort(sizes)
	if len(sizes) > 0 {
		s.MedianPercent, s.P90Percent = quantile(sizes, 0.5), quantile(sizes, 0.9)
	}
	return s
}

// quantile interpolates between the nearest of some sorted values.
func quantile(sorted []float64, q float64) float64 {
	at, part := math.Modf(q * float64(len(sorted)-1))
	below, above := sorted[int(at)], sorted[min(int(at)+1, len(sorted)-1)]
	return below + part*(above-below)
}
