package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/tensor"
)

// A benchmark is some commands, and the ratios of their best samples.
type benchmark struct {
	name     string
	commands []command
	ratios   func(best []sample) []ratio
}

func (s setup) benchmarks() []benchmark {
	return slices.Concat(s.besidePerfSim(), s.besideTorch(), s.tenfold(), s.memory(), []benchmark{s.twoCores()})
}

// ours is a command line of aicoresim: one that is split at its spaces, and then arguments as they are.
func (s setup) ours(line string, more ...string) command {
	return command{args: slices.Concat([]string{filepath.Join(s.dir, "aicoresim")}, strings.Fields(line), more)}
}

func peer(template, work string) []string {
	return strings.Fields(strings.ReplaceAll(template, "{}", work))
}

func (s setup) besidePerfSim() (list []benchmark) {
	if strings.TrimSpace(s.perfSim) == "" {
		return nil
	}
	const queueAdd = "run add --timing-only --chip 910B4 --shape x=83886080 --tune tile=2048 --tune buffers=1 --cores"
	ladders := filepath.Join(s.dir, "ladders")
	steps := map[string]command{
		"flag-add-1":  {args: []string{ladders, "-checks", "flag-add-1"}},
		"flag-add-2":  {args: []string{ladders, "-checks", "flag-add-2"}},
		"queue-add-1": s.ours(queueAdd, "1"),
		"queue-add-2": s.ours(queueAdd, "8"),
	}
	for _, step := range slices.Sorted(maps.Keys(steps)) {
		commands := []command{steps[step], {args: peer(s.perfSim, step)}}
		list = append(list, benchmark{"ladder step " + step, commands, func(best []sample) []ratio {
			return []ratio{
				times("Perf-Sim's time to ours", best[1], best[0], atLeast(10)),
				memories("our memory to Perf-Sim's", best[0], best[1], atMost(0.25)),
			}
		}})
	}
	return list
}

func (s setup) besideTorch() (list []benchmark) {
	if strings.TrimSpace(s.torch) == "" {
		return nil
	}
	for _, w := range workloads {
		commands := []command{
			{args: []string{s.self, "-launch", w.op}, timesItself: true},
			s.ours(w.commandLine()),
			{args: peer(s.torch, w.op), timesItself: true},
		}
		list = append(list, benchmark{w.op + " with values", commands, func(best []sample) []ratio {
			return []ratio{
				times("the launch to PyTorch", best[0], best[2], atMost(w.launch)),
				times("the process to PyTorch", best[1], best[2], atMost(w.process)),
			}
		}})
	}
	return list
}

// growingCalls do work in proportion to their one variable size. Even the smaller dwarfs the start of a process.
var growingCalls = []struct {
	op, flags string
	size      int
}{
	{"swiglu", "--shape x=%dx8192", 2048},
	{"masked-softmax", "--shape x=%dx64x4x49x49 --shape mask=64x49x49 --shape bias=4x49x49", 16},
	{"grouped-matmul-add", "--shape x=%dx1024 --shape group-list=1 --shape y=1x1024x1024", 2048},
	{"embedding-renorm", "--shape self=%[1]dx1024 --shape indices=%[1]d", 8192},
	{"softmax", "--shape src=%dx1024", 8192},
	{"add", "--shape x=%dx8192", 1024},
	{"rmsnorm", "--shape x=%dx4096", 2048},
	{"matmul", "--shape a=%dx1024 --shape b=1024x2048", 1024},
}

const (
	profileRows = 5000
	sweepPoints = 20
)

func (s setup) tenfold() (list []benchmark) {
	add := func(name string, size int, sized func(size int) command) {
		list = append(list, benchmark{name + ", ten times the work", []command{sized(10 * size), sized(size)},
			func(best []sample) []ratio {
				return []ratio{times("the larger's time to the smaller's", best[0], best[1], atMost(12))}
			}})
	}
	for _, c := range growingCalls {
		add(c.op, c.size, func(size int) command { return s.ours("run " + c.op + " " + fmt.Sprintf(c.flags, size)) })
	}
	add("correlate", profileRows, func(rows int) command { return s.ours("correlate", s.profile(rows)) })
	add("sweep", sweepPoints, s.sweep)
	return list
}

// sweep varies only the clock, so that all its points are equal work. It names no checkpoint, because that would be
// kept, and the next run would go on from it.
func (s setup) sweep(points int) command {
	clocks := make([]string, points)
	for i := range clocks {
		clocks[i] = strconv.Itoa(1600 + i)
	}
	return s.ours("sweep swiglu --timing-only --shape x=4096x8192 --set freq_mhz=" + strings.Join(clocks, ","))
}

func (s setup) profile(rows int) string {
	return filepath.Join(s.dir, fmt.Sprintf("profile-%d.csv", rows))
}

// writeProfiles makes the files for correlate. Every hundredth row is a new call, of about the same size.
func (s setup) writeProfiles() (err error) {
	for _, rows := range []int{profileRows, 10 * profileRows} {
		text := []byte("Type,Duration(us),Input Shapes,Input Data Types\n")
		for i := range rows {
			text = fmt.Appendf(text, `SwiGlu,20.5,"""%d,512""",FLOAT16`+"\n", 4096-rows/200+i/100)
		}
		err = errors.Join(err, os.WriteFile(s.profile(rows), text, 0o666))
	}
	return err
}

func (s setup) memory() []benchmark {
	const spareMiB = 100
	const timingOnly = "run swiglu --timing-only --shape"
	list := []benchmark{{"swiglu 409600x8192, timing only",
		[]command{s.ours(timingOnly, "x=409600x8192"), s.ours(timingOnly, "x=40960x8192")},
		func(best []sample) []ratio {
			return []ratio{
				memories("memory to that of 40960x8192", best[0], best[1], atMost(1.5)),
				memories("memory to 100 MiB", best[0], sample{peakMiB: spareMiB}, atMost(1)),
			}
		}}}
	// In the others, the spare 100 MiB would hide a copy of the tensors.
	large := workload{
		op:     "swiglu",
		shapes: map[string]tensor.Shape{"x": {40960, 8192}},
		bytes:  2 * 40960 * (8192 + 4096),
	}
	for _, w := range append(slices.Clone(workloads), large) {
		name := fmt.Sprintf("%s, a full run on %.0f MiB", w.op, w.bytes/mib)
		allowed := sample{peakMiB: 1.3*w.bytes/mib + spareMiB}
		list = append(list, benchmark{name, []command{s.ours(w.commandLine())}, func(best []sample) []ratio {
			return []ratio{memories("memory to 1.3 times its tensors plus 100 MiB", best[0], allowed, atMost(1))}
		}})
	}
	return list
}

func (s setup) twoCores() benchmark {
	one, two := s.sweep(5*sweepPoints), s.sweep(5*sweepPoints)
	one.env, two.env = []string{"GOMAXPROCS=1"}, []string{"GOMAXPROCS=2"}
	return benchmark{"sweep on two host cores", []command{one, two}, func(best []sample) []ratio {
		return []ratio{times("one core's time to that of two", best[0], best[1], atLeast(1.6))}
	}}
}
