package findings

import (
	"cmp"

	"github.com/aicoresim/aicoresim/diag"
)

// Complete fills in the fields of a new finding that follow from the others.
func Complete(f *diag.Finding, chip string) {
	f.Severity = cmp.Or(f.Severity, f.Kind.Severity())
	f.Chip, f.At, f.Count = chip, f.Site.String(), 1
	for i := range f.Related {
		f.Related[i].At = f.Related[i].Site.String()
	}
}
