package host

import "github.com/aicoresim/aicoresim/internal/devkit/sorting"

// SortSizes answer GetSortTmpSize and GetConcatTmpSize.
type SortSizes struct{ SortBytes, ConcatBytes int }

// PlanSort is for count scores of scoreBytes each.
func (c *Calls) PlanSort(count, scoreBytes int) SortSizes {
	if count < 0 || scoreBytes != 2 && scoreBytes != 4 {
		c.RefuseCall(invalidParam, "Sort has no scratch size for these elements", "give a count of half or float scores")
		return SortSizes{}
	}
	soc := c.device.Chip()
	return SortSizes{sorting.TmpSize(soc, count, scoreBytes), sorting.ConcatTmpSize(soc, count, scoreBytes)}
}

// A TopKPlan answers both of TopK's tiling calls. It has no scratch if the problem is refused.
type TopKPlan struct {
	Tiling   sorting.Tiling
	TmpBytes int
}

// PlanTopK checks a problem and tiles it.
func (c *Calls) PlanTopK(problem sorting.Problem) TopKPlan {
	if err := problem.Check(); err != nil {
		c.RefuseCall(invalidParam, "TopK cannot be tiled: "+err.Error(), "")
		return TopKPlan{}
	}
	return TopKPlan{problem.Tiling(c.device.Chip()), problem.TmpSize(c.device.Chip())}
}
