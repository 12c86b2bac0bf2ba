package cube

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
)

// A Grid numbers the tiles of a result: row by row within a band of columns, and then band by band. Cores that work on
// neighbouring numbers then share a few rows of A and columns of B, which L2 fetches once for all of them.
type Grid struct {
	Down, Across, Band int
	whole, tile        Tile
}

// A Tile is M rows and N columns of a result.
type Tile struct{ Row, Column, M, N int }

func newGrid(c *chip.Chip, t *TCubeTiling) Grid {
	g := Grid{Down: CeilDiv(t.M, t.BaseM), Across: CeilDiv(t.N, t.BaseN),
		whole: Tile{M: t.M, N: t.N}, tile: Tile{M: t.BaseM, N: t.BaseN}}
	if !c.Fixpipe {
		// Stores are whole blocks here, so columns that fill none stay with the core to their left.
		g.Across = max(1, CeilDiv(t.N-isa.FractalRows+1, t.BaseN))
	}
	return g
}

// Tiles is the number of tiles.
func (g *Grid) Tiles() int { return g.Down * g.Across }

// place gives the row and the column of the tile with a number.
func (g *Grid) place(i int) (row, column int) {
	band := min(g.Band, g.Across)
	first := i / (band * g.Down) * band
	i, band = i-first*g.Down, min(band, g.Across-first)
	return i / band, first + i%band
}

// Tile returns the tile with a number.
func (g *Grid) Tile(i int) Tile {
	row, column := g.place(i)
	t := Tile{Row: row * g.tile.M, Column: column * g.tile.N, N: g.tile.N}
	if t.M = min(g.tile.M, g.whole.M-t.Row); column == g.Across-1 {
		t.N = g.whole.N - t.Column
	}
	return t
}
