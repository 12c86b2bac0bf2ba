package chip

import (
	"strings"

	"github.com/aicoresim/aicoresim/internal/spelling"
)

// suggest words the known names that are nearest to a misspelt one, or gives "" if none is near.
func suggest(name string, known []string, fold func(string) string) string {
	const most = 4
	name = fold(name)
	least := min(len(name)/2, 3)
	var near []string
	for _, k := range known {
		d := spelling.Distance(name, fold(k))
		if len(name) > 1 && strings.HasPrefix(fold(k), name) {
			d = min(d, 1)
		}
		if d < least {
			least, near = d, nil
		}
		if d == least && len(near) < most {
			near = append(near, k)
		}
	}
	if near == nil {
		return ""
	}
	return "; did you mean " + strings.Join(near, " or ") + "?"
}
