package chip

import "strings"

// suggest words the known names that are nearest to a misspelt one, or gives "" if none is near.
func suggest(name string, known []string, fold func(string) string) string {
	const most = 4
	name = fold(name)
	least := min(len(name)/2, 3)
	var near []string
	for _, k := range known {
		d := editDistance(name, fold(k))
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

// editDistance is Levenshtein's, over bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
