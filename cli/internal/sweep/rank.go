package sweep

import (
	"cmp"
	"math"
	"slices"
)

// TiePercent is how near to the best a point is tied with it. The timing model cannot tell such points apart.
const TiePercent = 3

// ByCall parts a result into one for each of its calls. The points are copies.
func ByCall(points []Point) (calls [][]Point) {
	for _, p := range slices.SortedStableFunc(slices.Values(points), func(a, b Point) int { return a.CallNumber - b.CallNumber }) {
		if n := len(calls); n == 0 || calls[n-1][0].CallNumber != p.CallNumber {
			calls = append(calls, nil)
		}
		calls[len(calls)-1] = append(calls[len(calls)-1], p)
	}
	return calls
}

// rankedCalls yields the ranked points of each call, in place.
func rankedCalls(points []Point) (calls [][]Point) {
	for points = points[:countPassed(points)]; len(points) > 0; {
		n := slices.IndexFunc(points, func(p Point) bool { return p.CallNumber != points[0].CallNumber })
		if n < 0 {
			n = len(points)
		}
		calls, points = append(calls, points[:n]), points[n:]
	}
	return calls
}

func countPassed(points []Point) int {
	if n := slices.IndexFunc(points, func(p Point) bool { return p.Failure != "" }); n >= 0 {
		return n
	}
	return len(points)
}

// rank sorts the points of each call by time. Failures follow those of all calls, and then what was not run.
func rank(points []Point) {
	order := func(p Point) (class int, us float64) {
		switch {
		case p.NotRun:
			return 2, 0
		case p.Failure != "":
			return 1, 0
		}
		return 0, p.DurationUs
	}
	slices.SortFunc(points, func(a, b Point) int {
		classA, usA := order(a)
		classB, usB := order(b)
		return cmp.Or(classA-classB, a.CallNumber-b.CallNumber, cmp.Compare(usA, usB), a.Number-b.Number)
	})
	for i := range points {
		points[i].Rank, points[i].Tie, points[i].Front, points[i].Limiting = 0, false, false, ""
	}
	for _, call := range rankedCalls(points) {
		rankCall(call)
	}
}

// rankCall puts the leaner of two equally fast points first, and marks the ties and the front.
func rankCall(points []Point) {
	limiting := limitingMemory(points)
	for i := range points {
		points[i].Limiting = limiting
	}
	slices.SortStableFunc(points, func(a, b Point) int {
		return cmp.Or(cmp.Compare(a.DurationUs, b.DurationUs), a.LimitingBytes()-b.LimitingBytes())
	})
	leanest := &points[0]
	for i := range points {
		p := &points[i]
		if p.LimitingBytes() < leanest.LimitingBytes() {
			leanest = p
		}
		p.Rank = i + 1
		p.Tie = 100*p.DurationUs <= (100+TiePercent)*points[0].DurationUs
		p.Front = p.LimitingBytes() == leanest.LimitingBytes() && p.DurationUs == leanest.DurationUs
	}
}

// limitingMemory is the one that the fastest point fills most. One that all points fill alike counts only if all are so.
func limitingMemory(points []Point) string {
	limiting, most := "ub", math.Inf(-1)
	for _, key := range []string{"ub", "l1", "l0c", "l0a", "l0b"} {
		use := points[0].Memory[key]
		weight := float64(use.PeakBytes) / float64(max(use.CapacityBytes, 1))
		if slices.ContainsFunc(points, func(p Point) bool { return p.Memory[key].PeakBytes != use.PeakBytes }) {
			weight++
		}
		if weight > most {
			limiting, most = key, weight
		}
	}
	return limiting
}
