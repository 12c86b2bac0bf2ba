package pipeline

// An overlap follows one pipe's writes to a memory, which slow another pipe's work on it. That work runs beside a write
// if the kernel has issued the write and a flag behind it, and has waited neither for that flag nor for a later one.
// This is known in program order, when the writes' own times are not.
type overlap struct {
	// These add up how long the writes take: all so far, those with a flag behind them, and those that are over.
	issued, flagged, over Time
	// before has what had been issued before the latest set of each flag.
	before [16]Time
}

func (o *overlap) flag(k kind, id int) {
	if before := &o.before[uint(id)%uint(len(o.before))]; k == set {
		*before, o.flagged = o.issued, o.issued
	} else {
		o.over = max(o.over, *before)
	}
}

// delay gives what the writes add to work that takes some time alone, and is slower by a factor beside them.
func (o *overlap) delay(alone Time, factor float64) Time {
	if o.flagged == o.over {
		return 0
	}
	beside := min(alone, o.flagged-o.over)
	o.over += beside
	return Time(float64(beside) * max(0, factor-1))
}
