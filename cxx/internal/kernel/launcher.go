package kernel

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/host"
	"github.com/aicoresim/aicoresim/cxx/internal/wire"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/sim"
)

// A Launcher runs the launches of one program.
type Launcher struct {
	// Err is why a launch could not run to its end or to a finding.
	Err error
	// NoAutoSync is that of every kernel.
	NoAutoSync bool

	ctx         context.Context
	host        *host.Runtime
	lines       *Lines
	hostCalls   *wire.Stream
	serveKernel func(block *Block, s *wire.Stream, call int) bool
	// idle are the fibers that have no block, of all that there are.
	idle   []*wire.Stream
	fibers wire.Runner
	// cubeBuild is where the cube cores' own build has the kernel in progress, or 0.
	cubeBuild uint64
	// servers are the cube cores that are doing their vector cores' Matmuls.
	servers map[*devkit.Core]*Block
	// trapped says that an assertion has failed.
	trapped bool
}

// NewLauncher is given the generated dispatch of a kernel's calls.
func NewLauncher(ctx context.Context, runtime *host.Runtime, lines *Lines, hostCalls *wire.Stream,
	serveKernel func(*Block, *wire.Stream, int) bool) *Launcher {
	return &Launcher{ctx: ctx, host: runtime, lines: lines, hostCalls: hostCalls, serveKernel: serveKernel,
		servers: map[*devkit.Core]*Block{}}
}

// An Announced kernel is about to be launched.
type Announced struct {
	Name string
	Kind Declared
	// Code is an address within the kernel's function.
	Code, TilingKey uint64
	Blocks          int
	Stream          int64
	// Pointers has 8 bytes for each of the names, which commas part.
	ParameterNames string
	Pointers       []byte
}

// LaunchKernel returns when all blocks have ended.
func (l *Launcher) LaunchKernel(kernel Announced) Nothing {
	table := l.lines.symbols
	l.cubeBuild = table.InCubeBuild(kernel.Code)
	kind := kindOf(kernel, func(code uint64) []string {
		return slices.Concat(table.Reaches(code), table.Reaches(l.cubeBuild))
	})
	l.Err = l.host.Launch(l.ctx, host.Launch{
		Name: kernel.Name, Kernel: sim.Kernel{Type: kind, BlockDim: kernel.Blocks, NoAutoSync: l.NoAutoSync},
		Stream: kernel.Stream, Pointers: kernel.pointers(), Main: l.runBlock,
		Source: &source{l.lines, l.hostCalls}, Site: l.lines.Of(l.hostCalls), Code: kernel.Code,
	})
	if l.trapped {
		l.host.GoOnAfterTrap(kernel.Name)
		l.trapped = false
	}
	return Nothing{}
}

// MisusedKernel is a launch that cannot be.
func (l *Launcher) MisusedKernel(message string) {
	l.host.Report(diag.Finding{Kind: diag.Parameter, Site: l.lines.Of(l.hostCalls), Message: message})
}

func (k Announced) pointers() (pointers []host.Pointer) {
	names := strings.Split(k.ParameterNames, ",")
	for i := range len(k.Pointers) / 8 {
		address := int64(binary.LittleEndian.Uint64(k.Pointers[8*i:]))
		if address != 0 {
			// The elements of a parameter pack share its name.
			pointers = append(pointers, host.Pointer{Name: names[min(i, len(names)-1)], Address: address})
		}
	}
	return pointers
}

// runBlock does not return if the launch is stopped. Its fiber is then lost, but no launch follows.
func (l *Launcher) runBlock(core *machine.Core) {
	if len(l.idle) == 0 {
		l.idle = append(l.idle, l.lines.mailbox.Stream(l.fibers))
		l.fibers++
	}
	fiber := l.idle[len(l.idle)-1]
	l.idle = l.idle[:len(l.idle)-1]
	core.Source = &source{l.lines, fiber}
	devkit.Run(core, devkit.Options{}, func(k *devkit.Core) {
		block := &Block{core: k, launcher: l, stream: fiber}
		block.run()
	})
	l.idle = append(l.idle, fiber)
}
