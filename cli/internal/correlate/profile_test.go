package correlate

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// resave writes the sample again with another separator, and a change to each row.
func resave(t testing.TB, separator rune, change func(cells []string)) string {
	rows, err := csv.NewReader(strings.NewReader(sample(t))).ReadAll()
	require.NoError(t, err)
	for _, cells := range rows {
		change(cells)
	}
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	require.NoError(t, w.WriteAll(rows))
	return text.String()
}

func replacing(pattern, with string) func([]string) {
	return func(cells []string) {
		for i := range cells {
			cells[i] = regexp.MustCompile(pattern).ReplaceAllString(cells[i], with)
		}
	}
}

func savedForms(t testing.TB) map[string]string {
	text := sample(t)
	header, _, _ := strings.Cut(text, "\n")
	return map[string]string{
		"op_summary": strings.NewReplacer("Name,Type,Accelerator Core", "Op Name,OP Type,Task Type",
			",Duration", ",Task Duration", "Block Dim", "Block Num").Replace(text),
		"other order":       resave(t, ',', slices.Reverse),
		"tabs":              resave(t, '\t', func([]string) {}),
		"decimal commas":    resave(t, ';', replacing(`\.`, ",")),
		"commas for both":   resave(t, ',', replacing(`\.`, ",")),
		"thousands":         resave(t, ',', replacing(`^(\d)(\d{3}\.)`, "$1,$2")),
		"German thousands":  strings.ReplaceAll(resave(t, ';', replacing(`\.`, ",")), "1050,125", "1.050,125"),
		"no inner quotes":   resave(t, ',', replacing(`"`, "")),
		"title rows":        "sep=,\n\"Step 13, rank 0\n\n,,,\n" + text,
		"trailing commas":   strings.ReplaceAll(text, "\n", ",\r\n"),
		"carriage returns":  strings.ReplaceAll(text, "\n", "\r"),
		"joined, and total": text + header + "\n,,,\nTotal,,,,2348.5\n",
		"full width":        strings.NewReplacer("(us)", "（us）", "12.500", "１２.５").Replace(text),
	}
}

// understood is all that the comparison takes from a file.
func understood(t *testing.T, text string) (facts []string) {
	p, err := Parse([]byte(text))
	require.NoError(t, err)
	launches, _ := p.launches(defaults())
	for _, l := range launches {
		if l.why != nil {
			facts = append(facts, fmt.Sprint(*l.why))
		} else {
			facts = append(facts, fmt.Sprint(l.cells[colName], l.measuredUs, l.key()))
		}
	}
	return append(facts, fmt.Sprint(p.evidence()))
}

func TestASavedFileReadsAsTheProfilersOwn(t *testing.T) {
	want := understood(t, sample(t))
	for name, text := range savedForms(t) {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, understood(t, text)) })
	}
}

func TestTheFileSettlesADecimalMark(t *testing.T) {
	for _, c := range []struct {
		separator, value, other string
		want                    float64 // 0 if it cannot be told
	}{
		{",", "48.680", "7", 48.68},
		{";", "48,680", "7", 48.68},
		{";", "48.680", "7", 0},
		{";", "48.680", "0.5", 48.68},
		{";", "48.680", "0,5", 48680},
		{"\t", "48,680", "1,892.9", 48680},
	} {
		text := fmt.Sprintf("Type|Duration(us)|Input Shapes|Input Data Types\nAdd|%s\nAdd|%s", c.value, c.other)
		p, err := Parse([]byte(strings.ReplaceAll(text, "|", c.separator)))
		require.NoError(t, err)
		us, why := p.duration(&p.records[0])
		assert.Equal(t, c.want, us, "%v", c)
		assert.Equal(t, c.want == 0, why != nil, "%v", c)
	}
}

func TestABrokenFileIsRefusedWithItsCause(t *testing.T) {
	const head = "Title\nType,Duration(us),Input Shapes,Input Data Types\n"
	for text, want := range map[string]string{
		"":                            "no line has the heading",
		"Type,Duration(ms)\nAdd,1\n":  "no line has the heading",
		"Type,Duration(us)\nAdd,1\n":  `line 1 has no column "Input Shapes"`,
		"Type,Duration(us),OP Type\n": "columns 1 and 3",
		head:                          "no row below",
		head + "SwiGlu,1,8,64,FLOAT":  "line 3 has 5 cells for 4 headings",
		head + "\nAdd,1,\"8;8\n":      "line 4: extraneous or missing",
	} {
		_, err := Parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add(profile("MatMul|5|'32,64;64,48'|FLOAT16;FLOAT16|'32,48'", "SwiGlu|1,5|'4,8'|FLOAT|'2,8'"))
	for _, text := range savedForms(f) {
		f.Add(text)
	}
	o := defaults()
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text))
		if err != nil {
			return
		}
		p.evidence().against(o.Chip)
		launches, _ := p.launches(o)
		for _, l := range launches {
			if l.why == nil {
				require.Positive(t, l.measuredUs)
				require.NotEmpty(t, l.readings)
			}
		}
	})
}
