package traces

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// A Page is one run, for [WriteHTML]. Only the Report is required: without another field, the page lacks that part.
type Page struct {
	Report *sim.Report
	// Chip gives the roofline.
	Chip *chip.Chip
	// Limits are the operator's on that chip. Those of the call's type appear in the map of UB.
	Limits []sim.Limit
	// Recorder gives the timeline and the queues' occupancy, and Profiler the cycles of each source line.
	Recorder *Recorder
	Profiler *Profiler
	// Explanation gives the causes and the advice. If its explainer had the Recorder, it also gives the critical path.
	Explanation *Explanation
	// Command is the command line that repeats the run.
	Command string
	// ReadSource gives the text of a file on a kernel's stack, for a program that carries its own source. Without it,
	// the file is read from disk.
	ReadSource func(file string) ([]byte, error)
}

//go:embed viewer/*.html viewer/*.css viewer/*.js
var viewerFiles embed.FS

// WriteHTML writes a run as one page that needs no other file and no network. A failed or refused run has a page too.
// The page quotes the kernel's source files in full, where they are at hand, and holds no path to them.
func WriteHTML(w io.Writer, p Page) error {
	if p.Report == nil {
		return errors.New("a page needs a report")
	}
	layout, err := template.ParseFS(viewerFiles, "viewer/page.html")
	if err != nil {
		return err
	}
	if p.ReadSource == nil {
		p.ReadSource = os.ReadFile
	}
	source := newPageSource(p.ReadSource)
	trace, err := gzippedJSON(newPageTrace(p.Recorder, p.Explanation, source))
	if err != nil {
		return err
	}
	return layout.Execute(w, map[string]any{
		"Run":     newPageRun(&p, source),
		"Verdict": verdictOf(p.Report),
		"Trace":   template.HTMLAttr(fmt.Sprintf("data-gzip=%q", base64.StdEncoding.EncodeToString(trace))),
		"Style":   template.CSS(joinViewerFiles("css")),
		"Script":  template.JS(importLine.ReplaceAllString(joinViewerFiles("js"), "")),
	})
}

// importLine matches what ties the viewer's modules together, which they do not need once they are one.
var importLine = regexp.MustCompile(`(?m)^import [^;]*;`)

// joinViewerFiles joins the files of one kind. main.js comes last, as it runs the others.
func joinViewerFiles(extension string) string {
	names, _ := fs.Glob(viewerFiles, "viewer/*."+extension) // the pattern is valid
	if i := slices.Index(names, "viewer/main.js"); i >= 0 {
		names = append(slices.Delete(names, i, i+1), "viewer/main.js")
	}
	var joined strings.Builder
	for _, name := range names {
		text, _ := viewerFiles.ReadFile(name) // it has just been listed
		joined.Write(text)
	}
	return joined.String()
}

func gzippedJSON(value any) ([]byte, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zip).Encode(value), zip.Close())
	return packed.Bytes(), err
}
