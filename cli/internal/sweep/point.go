package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
)

// Format is the version of what a sweep adds to reports, and of checkpoints.
const Format = 1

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
	// CallNumber counts from 1, if there are several. Rank, Tie and Front are within a call.
	CallNumber int `json:"call,omitempty"`
	// Search counts the searches from 1: one for each call on each chip. Flags are what that search set, and Default
	// says that it set nothing of its own.
	Search  int      `json:"search,omitempty"`
	Flags   []string `json:"flags,omitempty"`
	Default bool     `json:"default,omitempty"`
	// Failure is the reason for which a point has no rank.
	Failure string `json:"failure,omitempty"`
	// NotRun says that the failure is the host's, which lacked memory. Nothing is known of the design.
	NotRun bool `json:"not_run,omitempty"`
	// Rank is 1 for the fastest, and 0 for a failure.
	Rank int  `json:"rank"`
	Tie  bool `json:"tie"`
	// Front says that no point is as good in both time and the Limiting memory, and better in one.
	Front    bool   `json:"front"`
	Limiting string `json:"memory,omitempty"`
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

// LimitingBytes is the same for the memory on which a ranked point's call is judged.
func (p Point) LimitingBytes() int { return p.Memory[cmp.Or(p.Limiting, "ub")].PeakBytes }

// Choice is the value on an axis, or empty if that does not vary.
func (p Point) Choice(name string) string {
	if i := slices.IndexFunc(p.Choices, func(c Choice) bool { return c.Name == name }); i >= 0 {
		return p.Choices[i].Value
	}
	return ""
}

// Label names the point by its choices.
func (p Point) Label() string {
	var words []string
	for _, c := range p.Choices {
		words = append(words, c.Name+"="+c.Value)
	}
	return cmp.Or(strings.Join(words, " "), "the only point")
}

// Behind says how much longer the point takes than the best of its call, such as "+12.5%".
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
