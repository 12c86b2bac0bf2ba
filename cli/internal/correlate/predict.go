package correlate

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A prediction is the time of a call, or why it has none. Rows with equal calls share one.
type prediction struct {
	*call
	us       float64
	attrs    map[string]any
	usesCube bool
	why      *Skip
}

// agreement is how far the readings of a row may differ and still count as one: about what a chip repeats itself to.
const agreement = 0.02

func predictAll(ctx context.Context, predictions []*prediction, o Options) error {
	var counting sync.Mutex
	done := 0
	return inParallel(ctx, len(predictions), func(i int) {
		predictions[i].why = predictions[i].predict(ctx, o.Chip)
		counting.Lock()
		defer counting.Unlock()
		if done++; o.Progress != nil {
			o.Progress(done, len(predictions))
		}
	})
}

// inParallel uses every core of the host. Its only error is the context's.
func inParallel(ctx context.Context, n int, do func(i int)) error {
	var running sync.WaitGroup
	room := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i := range n {
		room <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() {
			do(i)
			<-room
		})
	}
	running.Wait()
	return ctx.Err()
}

func (p *prediction) predict(ctx context.Context, c *chip.Chip) *Skip {
	var times []float64
	for _, attrs := range p.readings {
		report, err := p.simulate(ctx, c, attrs)
		if err != nil {
			return skip(refused, "%v", err)
		}
		if why := p.checkOutput(report); why != nil {
			return why
		}
		times, p.usesCube = append(times, report.DurationUs), report.Pipes[sim.PipeKey(isa.M)].BusyUs > 0
	}
	if least, most := slices.Min(times), slices.Max(times); most > least*(1+agreement) {
		return skip(ambiguous, "the shapes %s do not tell which is transposed, and the time may be from %.2f to %.2f us",
			p.shapes(), least, most)
	}
	p.us = times[0]
	if len(times) == 1 {
		p.attrs = p.readings[0]
	} else {
		p.note = "transposed or not"
	}
	return nil
}

func (c *call) simulate(ctx context.Context, on *chip.Chip, attrs map[string]any) (*sim.Report, error) {
	device, err := sim.NewDevice(on)
	if err != nil {
		return nil, err
	}
	tensors := map[string]*tensor.Tensor{}
	for _, in := range c.inputs {
		tensors[in.name], err = tensor.Placeholder(in.dtype, in.shape...)
		if err != nil {
			return nil, err
		}
	}
	report, err := c.op.Run(ctx, device, sim.Job{
		Call:    sim.Call{Tensors: tensors, Attrs: attrs, LikeVendor: true},
		Options: sim.Options{TimingOnly: true, WarmL2: c.warm, Checks: diag.Checks{Off: true}},
		Seed:    1,
	})
	if err != nil {
		return nil, err
	}
	return report, report.Err()
}

// checkOutput catches a row that only shares its name with our operator, or had attributes that change the work.
func (c *call) checkOutput(r *sim.Report) *Skip {
	if c.output == nil || len(c.op.Outputs) == 0 {
		return nil
	}
	if ours := r.Tensors[c.op.Outputs[0].Name]; ours.Elements() != c.output.Elements() {
		return skip(otherShape, "its output is %s, where %s gives %s", c.output, c.op.Name, ours.Shape())
	}
	return nil
}
