package groupedmatmuladd

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kit"
)

// The scalar work of placing a group among the slices, and of finding a strip.
const groupOps, stripOps = 6, 6

// splitKernel cuts all the groups' rows into even slices, whatever their groups, and gives each tile a core for each.
//
// Several cores then add to the same tile of y, and the order of those sums must be fixed for the result to be. A core
// adds the groups that start in its slice at once. It can have only one that started earlier, and keeps that in L0C.
// Those are added in rounds, with a barrier before each, in which no two cores of a group take the same strip of the tile.
func splitKernel[T Half | BFloat16](k *Core, t *tiling) {
	k.GetTilingData()
	pipe := NewTPipe(k)
	s := slice[T]{tiling: t, k: k, x: kit.Input[T](k, "x", t.BypassA), weight: kit.Input[T](k, "weight", t.BypassB),
		y: Global[float32](k, "y"), mm: NewMatmulWith[T, float32](pipe, t.TCubeTiling, MatmulConfig{CInL0C: true}),
		sums: NewTQue[float32](pipe, "sums", CO1, t.DbL0C, t.BaseM*t.BaseN*SizeOf[float32]())}
	lanes := k.GetBlockNum() / t.Slices
	own := k.GetBlockIdx() / lanes
	s.findParts(own)

	SetAtomicAdd[float32](k)
	for first := 0; first < t.Tiles(); first += lanes {
		i := first + k.GetBlockIdx()%lanes
		if i >= t.Tiles() {
			for range s.rounds {
				k.SyncAll()
			}
			break
		}
		s.addTile(t.Tile(i), own)
	}
	s.mm.End()
	SetAtomicNone(k)
}

// A part is the rows of a group that lie in a slice.
type part struct{ group, from, to int }

type slice[T Half | BFloat16] struct {
	*tiling
	k         *Core
	x, weight GlobalTensor[T]
	y         GlobalTensor[float32]
	mm        Matmul[T, float32]
	sums      TQue[float32]

	starts []part
	rest   part // of a group that started earlier, if it has rows
	rounds int  // the most slices into which any group runs on
}

func (s *slice[T]) findParts(own int) {
	list := Global[int64](s.k, "group-list")
	rows := AlignUp(CeilDiv(list.GetValue(s.groups-1).Int(), s.Slices), isa.FractalRows)
	from := 0
	for g := range s.groups {
		to := list.GetValue(g).Int()
		if to == from {
			continue
		}
		s.k.Scalar(groupOps)
		first, last := from/rows, (to-1)/rows
		s.rounds = max(s.rounds, last-first)
		if p := (part{g, max(from, own*rows), min(to, (own+1)*rows)}); own == first {
			s.starts = append(s.starts, p)
		} else if first < own && own <= last {
			s.rest = p
		}
		from = to
	}
}

func (s *slice[T]) addTile(tile cube.Tile, own int) {
	for _, p := range s.starts {
		sums := s.multiply(tile, p)
		s.addRows(sums, tile, p, 0, tile.M)
		s.sums.FreeTensor(sums)
	}
	var sums LocalTensor[float32]
	hasRest := s.rest.to > s.rest.from
	if hasRest {
		sums = s.multiply(tile, s.rest)
	}
	for round := range s.rounds {
		s.k.SyncAll()
		strip := AlignUp(CeilDiv(tile.M, s.rounds), isa.FractalRows)
		if first := (own + round) % s.rounds * strip; hasRest && first < tile.M {
			s.addRows(sums, tile, s.rest, first, min(strip, tile.M-first))
		}
	}
	if hasRest {
		s.sums.FreeTensor(sums)
	}
}

func (s *slice[T]) multiply(tile cube.Tile, p part) LocalTensor[float32] {
	sums := s.sums.AllocTensor()
	s.mm.SetSingleShape(tile.M, tile.N, p.to-p.from)
	s.mm.SetTensorA(s.x.At(p.from*s.M+tile.Row), true)
	s.mm.SetTensorB(s.weight.At(p.from*s.N+tile.Column), false)
	for s.mm.IterateInto(sums, false) { // once, since the shape is one tile
	}
	s.sums.EnQue(sums)
	return s.sums.DeQue()
}

// addRows adds some rows of a tile to y. They start on a fractal.
func (s *slice[T]) addRows(sums LocalTensor[float32], tile cube.Tile, p part, first, rows int) {
	s.k.Scalar(stripOps)
	Fixpipe(s.y.At((p.group*s.M+tile.Row+first)*s.N+tile.Column), sums.At(first*isa.FractalRows),
		FixpipeParams{MSize: rows, NSize: tile.N, SrcStride: AlignUp(tile.M, isa.FractalRows), DstStride: s.N})
}
