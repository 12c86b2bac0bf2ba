package summary

import (
	"fmt"

	"github.com/aicoresim/aicoresim/internal/verdict"
)

func (s summary) headline(h verdict.Headline) {
	paint := map[verdict.Tone]func(string) string{verdict.Good: s.Good, verdict.Warning: s.Caution, verdict.Error: s.Bad}[h.Tone]
	line := paint(h.Word) + "  " + s.Bold(h.Subject)
	if detail := s.duration(h.Duration, h.Uncalibrated) + h.Rest; detail != "" {
		line += ": " + detail
	}
	fmt.Fprintf(s.out, "%s\n\n", line)
}

func (s summary) duration(text string, uncalibrated bool) string {
	if uncalibrated {
		return s.Bold(text) + " " + s.Caution("uncalibrated")
	}
	return s.Bold(text)
}
