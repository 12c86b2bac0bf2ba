package page

import (
	"path"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/traces/internal/sites"
)

// A sourceJSON collects the source lines that a page refers to, and their files.
type sourceJSON struct {
	Files []fileJSON `json:"files"`
	Lines []lineJSON `json:"lines"`
	// Stacks has the lines of each of sites, once addStacks has run.
	Stacks [][]int `json:"stacks"`

	read       func(file string) ([]byte, error)
	sites      []*diag.Site
	stackIndex map[*diag.Site]int
	fileIndex  map[string]int
	lineIndex  map[[2]int]int // by file and number
}

type fileJSON struct {
	Name string   `json:"name"`
	Text []string `json:"text"`
}

type lineJSON struct {
	File     int    `json:"file"`
	Number   int    `json:"number"`
	At       string `json:"at"`
	Function string `json:"function"`
}

const noLine = -1

func newSourceJSON(read func(string) ([]byte, error)) *sourceJSON {
	return &sourceJSON{
		read:       read,
		Files:      []fileJSON{},
		Lines:      []lineJSON{},
		Stacks:     [][]int{},
		stackIndex: map[*diag.Site]int{},
		fileIndex:  map[string]int{},
		lineIndex:  map[[2]int]int{},
	}
}

// stackOf gives the index of a site's stack.
func (s *sourceJSON) stackOf(site *diag.Site) int {
	return indexIn(s.stackIndex, site, func() {
		s.lineOf(site)
		s.sites = append(s.sites, site)
	})
}

// linesOf gives a site's line and then those of its callers. It leaves out files that have no line of their own on the
// page, such as the host code that names the kernel.
func (s *sourceJSON) linesOf(site *diag.Site) []int {
	lines := []int{}
	_, frames := sites.SplitStack(site)
	for _, frame := range frames {
		if _, shown := s.fileIndex[frame.File]; !shown {
			continue
		}
		if line := s.lineOf(&diag.Site{Frame: frame}); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s *sourceJSON) addStacks() {
	for _, site := range s.sites {
		s.Stacks = append(s.Stacks, s.linesOf(site))
	}
}

// lineOf gives the index of a site's line, which it adds if need be.
func (s *sourceJSON) lineOf(site *diag.Site) int {
	if site == nil {
		return noLine
	}
	file := s.fileOf(site.File)
	return indexIn(s.lineIndex, [2]int{file, site.Line}, func() {
		line := lineJSON{
			File:     file,
			Number:   site.Line,
			At:       site.String(),
			Function: path.Base(site.Function),
		}
		s.Lines = append(s.Lines, line)
	})
}

func (s *sourceJSON) fileOf(name string) int {
	return indexIn(s.fileIndex, name, func() {
		file := fileJSON{Name: sites.ShortName(name), Text: []string{}}
		text, _ := s.read(name) // the page says so if there is none
		for line := range strings.Lines(string(text)) {
			file.Text = append(file.Text, strings.TrimRight(line, "\r\n"))
		}
		s.Files = append(s.Files, file)
	})
}

// indexIn numbers keys in the order in which they come, and calls add for each new one.
func indexIn[K comparable](indices map[K]int, key K, add func()) int {
	i, known := indices[key]
	if !known {
		i = len(indices)
		indices[key] = i
		add()
	}
	return i
}
