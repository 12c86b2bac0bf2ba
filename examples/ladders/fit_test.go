package main

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/internal/fit"
)

func TestALadderThatIsLeftOutDoesNotReachTheFit(t *testing.T) {
	s, err := newSurvey(t.Context(), slices.Concat(banksLadder(), smallAddLadder()), options{})
	require.NoError(t, err)
	fitted := func(without string) map[string]float64 {
		result, err := s.fitWithout(without)
		require.NoError(t, err)
		values := map[string]float64{}
		for _, f := range result.Figures {
			values[f.Key] = f.To
		}
		return values
	}
	all, rest := fitted(""), fitted("banks")
	assert.InEpsilon(t, 1.75, all["bank_read_write_cycles"], 0.05)
	assert.EqualValues(t, 2, rest["bank_read_write_cycles"], "the guess")

	for i := range banksLadder() {
		s.whole[i].measured.task *= 1.5
	}
	assert.Equal(t, rest, fitted("banks"))
	assert.NotEqual(t, all, fitted(""))
}

func TestASampleDoesNotMagnifyTheStartUp(t *testing.T) {
	s, err := newSurvey(t.Context(), findSteps("quant-matmul-1"), options{})
	require.NoError(t, err)
	result, err := s.fitWithout("")
	require.NoError(t, err)
	i := slices.IndexFunc(result.Figures, func(f fit.Figure) bool { return f.Key == "pipe_prologue_ns" })
	assert.Equal(t, fit.Unfelt, result.Figures[i].Verdict, "it is a hundredth of the shortest busy time")
}

func TestTheFitsReport(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, report(t.Context(), &out, []string{"banks", "small-add", "sum"}, options{fit: true}))
	assert.Regexp(t, `\nsmall-add +.*pipe_prologue_ns=2185 `, out.String())
	assert.Regexp(t, `small-add-2 .* \+[12]\d\.\d%`, out.String(), "no other ladder shows the prologue")

	assert.ErrorContains(t, report(t.Context(), &out, []string{"banks", "sum"}, options{fit: true}), "two ladders")
}
