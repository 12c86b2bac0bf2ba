package correlate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

const (
	// clockTolerance is below the 2.7% between the two nearest clocks of one family.
	clockTolerance = 0.01
	// longKernelUs is a time beyond which a kernel would use all the cores that it can.
	longKernelUs = 20
)

// evidence is what a profile shows of the chip that it was taken on.
type evidence struct {
	mhz          float64
	cube, vector blockTimes
}

// blockTimes has the time of the long kernels, by their number of blocks.
type blockTimes map[int]float64

func (p *Profile) evidence() evidence {
	e := evidence{cube: blockTimes{}, vector: blockTimes{}}
	var clocks []float64
	for i := range p.records {
		r := &p.records[i]
		times, timeColumn, cyclesColumn := e.cube, colCubeTime, colCubeCycles
		switch strings.ToUpper(r.cells[colCore]) {
		case "AI_CORE":
		case "AI_VECTOR_CORE":
			times = e.vector
			timeColumn = colVectorTime
			cyclesColumn = colVectorCycles
		default:
			continue
		}
		blocks := p.figure(r, colBlocks)
		if blocks < 1 || blocks > sim.MaxBlockDim {
			continue
		}
		if us := p.figure(r, colDuration); us > longKernelUs {
			times[int(blocks)] += us
		}
		// The time is a mean over the cores, and the cycles are their sum.
		if us, cycles := p.figure(r, timeColumn), p.figure(r, cyclesColumn); us > 0 && cycles > 0 {
			clocks = append(clocks, cycles/us/blocks)
		}
	}
	slices.Sort(clocks)
	if len(clocks) > 0 {
		e.mhz = quantile(clocks, 0.5)
	}
	return e
}

// contradict returns the usual number of blocks, and whether it speaks against a chip with that many cores.
func (b blockTimes) contradict(cores int) (usual int, _ bool) {
	counts := slices.Sorted(maps.Keys(b))
	if len(counts) == 0 || cores == 0 {
		return 0, false
	}
	usual = slices.MaxFunc(counts, func(x, y int) int { return cmp.Compare(b[x], b[y]) })
	return usual, slices.Max(counts) < cores || usual > cores && usual%cores != 0
}

func (e evidence) against(c *chip.Chip) (facts []string) {
	if e.mhz > 0 && math.Abs(e.mhz/float64(c.FreqMHz)-1) > clockTolerance {
		facts = append(facts, fmt.Sprintf("the profile's clock is %.0f MHz, but that of %s is %d", e.mhz, c.Name, c.FreqMHz))
	}
	check := func(kind string, times blockTimes, cores int) {
		if usual, contradicts := times.contradict(cores); contradicts {
			facts = append(facts,
				fmt.Sprintf("the profile's long %s kernels have %d blocks, but %s has %d such cores", kind, usual,
					c.Name, cores))
		}
	}
	check("AI_CORE", e.cube, c.AICores)
	check("AI_VECTOR_CORE", e.vector, c.AIVCores)
	return facts
}

// warnings says how the profile contradicts the chip, and which chips it would fit.
func (e evidence) warnings(c *chip.Chip) []string {
	facts := e.against(c)
	if len(facts) == 0 {
		return nil
	}
	var fitting []string
	for _, other := range chip.All() {
		if other.HasAscendC() && other.Split == c.Split && len(e.against(other)) == 0 {
			fitting = append(fitting, other.Name)
		}
	}
	advice := "name the chip with --chip, or change its figures with --set"
	if len(fitting) > 0 {
		advice = "try --chip " + strings.Join(fitting, " or ")
	}
	return []string{strings.Join(append(facts, advice), "; ")}
}
