// Package page writes a run as one HTML file.
//
// The script and the styles in the folder viewer draw everything. This package turns a [Content] into their data, which
// viewer/types.js describes: the findings, summaries and source as plain JSON (run.go), and the timeline packed in
// columns (trace.go). Whatever the terminal shows too is worked out and worded here, and not by the script.
package page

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
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
)

//go:embed viewer/*.html viewer/*.css viewer/*.js
var viewerFiles embed.FS

// Write writes the page.
func Write(w io.Writer, content *Content) error {
	layout, err := template.ParseFS(viewerFiles, "viewer/page.html")
	if err != nil {
		return err
	}
	source := newSourceJSON(content.ReadSource)
	launches := make([]laidOut, len(content.Launches))
	for i := range launches {
		launches[i] = layOut(&content.Launches[i])
	}
	trace, err := gzippedJSON(newTraceJSON(launches, source))
	if err != nil {
		return err
	}
	return layout.Execute(w, map[string]any{
		"Headline": content.Headline,
		"Checks":   checksOf(content.Whole),
		"Remarks":  remarksOn(content),
		"Version":  content.Launches[0].Report.Version,
		"Run":      newRunJSON(content, launches, source),
		"Trace":    template.HTMLAttr(fmt.Sprintf("data-gzip=%q", base64.StdEncoding.EncodeToString(trace))),
		"Style":    template.CSS(joinViewerFiles("css")),
		"Script":   template.JS(importLine.ReplaceAllString(joinViewerFiles("js"), "")),
	})
}

func checksOf(whole *sim.Report) string {
	if whole.Status != sim.StatusSuccess {
		return ""
	}
	return verdict.Checks(whole)
}

// remarksOn gives the lines below the headline, which are about all launches.
func remarksOn(content *Content) (remarks []string) {
	for _, c := range content.Whole.Comparisons {
		remarks = append(remarks, fmt.Sprintf("%s against %s: %s", c.Output, verdict.Standard(c), c.Result))
	}
	if len(content.Launches) > 1 && content.Whole.Completed && content.Whole.RooflineUs > 0 {
		remarks = append(remarks, "Roofline: "+verdict.Roofline(content.Whole))
	}
	return remarks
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
