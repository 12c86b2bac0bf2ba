package cmake

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func isFalse(text string) bool {
	text = strings.ToUpper(text)
	return slices.Contains([]string{"", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND"}, text) ||
		strings.HasSuffix(text, "-NOTFOUND")
}

// holds evaluates the arguments of an if.
func (s *scope) holds(condition []argument) bool {
	for _, operator := range []string{"OR", "AND"} {
		depth := 0
		for i, a := range condition {
			switch {
			case a.quoted:
			case a.text == "(":
				depth++
			case a.text == ")":
				depth--
			case a.text == operator && depth == 0 && operator == "OR":
				return s.holds(condition[:i]) || s.holds(condition[i+1:])
			case a.text == operator && depth == 0:
				return s.holds(condition[:i]) && s.holds(condition[i+1:])
			}
		}
	}
	switch n := len(condition); {
	case n > 0 && condition[0] == argument{text: "NOT"}:
		return !s.holds(condition[1:])
	case n > 1 && condition[0] == argument{text: "("}:
		return s.holds(condition[1 : n-1])
	case n == 1:
		return s.isTrue(condition[0])
	case n == 2:
		return s.test(condition[0].text, condition[1].text)
	case n == 3:
		return s.compare(condition[0], condition[1].text, condition[2])
	}
	return false
}

func (s *scope) isTrue(a argument) bool {
	if number, err := strconv.ParseFloat(a.text, 64); err == nil {
		return number != 0
	}
	return slices.Contains([]string{"ON", "YES", "TRUE", "Y"}, strings.ToUpper(a.text)) ||
		!a.quoted && !isFalse(s.value(a.text))
}

func (s *scope) test(operator, operand string) (holds bool) {
	switch operator {
	case "DEFINED":
		if name, ok := strings.CutPrefix(operand, "ENV{"); ok {
			_, holds = os.LookupEnv(strings.TrimSuffix(name, "}"))
		} else {
			_, holds = s.lookup(operand)
		}
	case "EXISTS", "IS_DIRECTORY":
		info, err := os.Stat(operand)
		holds = err == nil && (operator == "EXISTS" || info.IsDir())
	case "TARGET":
		holds = s.target(operand) != nil
	}
	return holds
}

func (s *scope) operand(a argument) string {
	if value, ok := s.lookup(a.text); ok && !a.quoted {
		return value
	}
	return a.text
}

func (s *scope) compare(a argument, operator string, b argument) bool {
	left, right := s.operand(a), s.operand(b)
	switch operator {
	case "STREQUAL":
		return left == right
	case "IN_LIST":
		return slices.Contains(items(s.value(b.text)), left)
	case "MATCHES":
		matches, _ := regexp.MatchString(b.text, left) // a pattern that is malformed matches nothing
		return matches
	}
	x, errX := strconv.ParseFloat(left, 64)
	y, errY := strconv.ParseFloat(right, 64)
	relation := []string{"LESS", "EQUAL", "GREATER"}[cmp.Compare(x, y)+1]
	return errX == nil && errY == nil && slices.Contains(strings.Split(operator, "_"), relation)
}
