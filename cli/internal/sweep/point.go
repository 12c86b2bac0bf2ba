package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
)

// Format is the version of what a sweep adds to reports, and of checkpoints.
const Format = 1

// TiePercent is how near to the best a point is tied with it. The timing model cannot tell such points apart.
const TiePercent = 3

// A Point is the report of one combination, with its place in the sweep. A sweep's result is a JSON array of them.
type Point struct {
	*sim.Report
	Place `json:"sweep"`
}

// A Place says where a point stands in its sweep.
type Place struct {
	Format int `json:"format"`
	// ID is a digest of the call, its data and the grid.
	ID string `json:"id"`
	// Number counts the combinations from 1 to Of.
	Number  int      `json:"point"`
	Of      int      `json:"points"`
	Choices []Choice `json:"choices"`
	// Failure is the reason for which a point has no rank.
	Failure string `json:"failure,omitempty"`
	// NotRun says that the failure is the host's, which lacked memory. Nothing is known of the design.
	NotRun bool `json:"not_run,omitempty"`
	// Rank is 1 for the fastest, and 0 for a failure.
	Rank int  `json:"rank"`
	Tie  bool `json:"tie"`
	// Front says that no point is as good in both time and UB, and better in one.
	Front bool `json:"front"`
	// Verified says that the values were compared and are right. Unverified is why the winner's were not.
	Verified   bool   `json:"verified"`
	Unverified string `json:"unverified,omitempty"`

	// Shard and Build are only in the result of a shard. Build identifies the program, and so the kernel.
	Shard Shard  `json:"shard,omitzero"`
	Build string `json:"build,omitempty"`
}

// Senseless reports whether a point's job could not be put to the operator at all.
func (p Point) Senseless() bool { return p.Failure != "" && p.Err() == nil }

// UBBytes is the most UB that a core reserved.
func (p Point) UBBytes() int { return p.Memory["ub"].PeakBytes }

// Label names the point by its choices.
func (p Point) Label() string {
	var words []string
	for _, c := range p.Choices {
		words = append(words, c.Name+"="+c.Value)
	}
	return cmp.Or(strings.Join(words, " "), "the only point")
}

// Behind says how much longer the point takes than the best, such as "+12.5%".
func (p Point) Behind(best Point) string {
	if p.Rank < 2 || best.DurationUs == 0 {
		return ""
	}
	return fmt.Sprintf("%+.1f%%", 100*(p.DurationUs/best.DurationUs-1))
}

// Passed returns the ranked points, which come first in a result.
func Passed(points []Point) []Point {
	if i := slices.IndexFunc(points, func(p Point) bool { return p.Rank == 0 }); i >= 0 {
		return points[:i]
	}
	return points
}

// Failed returns the designs that failed, which follow the ranked points in a result.
func Failed(points []Point) []Point {
	return points[len(Passed(points)) : len(points)-len(NotRun(points))]
}

// NotRun returns the points that the host could not run, which come last in a result. With any, it is incomplete.
func NotRun(points []Point) []Point {
	if i := slices.IndexFunc(points, func(p Point) bool { return p.NotRun }); i >= 0 {
		return points[i:]
	}
	return nil
}

// rank sorts points by time, then by UB, and marks the ties and the front. Failures follow, and then what was not run.
func rank(points []Point) {
	cost := func(p Point) (float64, int) {
		switch {
		case p.NotRun:
			return math.Inf(1), 1
		case p.Failure != "":
			return math.Inf(1), 0
		}
		return p.DurationUs, p.UBBytes()
	}
	slices.SortFunc(points, func(a, b Point) int {
		timeA, ubA := cost(a)
		timeB, ubB := cost(b)
		return cmp.Or(cmp.Compare(timeA, timeB), cmp.Compare(ubA, ubB), cmp.Compare(a.Number, b.Number))
	})
	leanest := 0
	for i := range points {
		p := &points[i]
		p.Rank, p.Tie, p.Front = 0, false, false
		if p.Failure != "" {
			continue
		}
		if p.UBBytes() < points[leanest].UBBytes() {
			leanest = i
		}
		p.Rank = i + 1
		p.Tie = 100*p.DurationUs <= (100+TiePercent)*points[0].DurationUs
		p.Front = p.UBBytes() == points[leanest].UBBytes() && p.DurationUs == points[leanest].DurationUs
	}
}
