//go:build !amd64 || purego

package num

// Without assembly every fast path declines, and the portable twins do all the work.

const accelerated, multipliesPairs = false, false

func applySIMD(Op, Type, Walk, *Operand, *Operand, *Operand) (finite, done bool) { return false, false }

func reduceSIMD(Op, Type, Walk, []byte, int, []byte, int, *Operand) (finite, done bool) {
	return false, false
}

func castSIMD([]byte, Type, []byte, Type, int, Round) (finite, done bool) { return false, false }

func convertSIMD([]float32, []int32) (doneLanes int) { return 0 }

func allFiniteSIMD(Type, []byte) (doneBytes int, finite bool) { return 0, true }

func fillBlocksSIMD(int, []byte, int, []byte, int, int) (done bool) { return false }

func blendSIMD(_ int, _, _, _, _ []byte, _ int) (done bool) { return false }

func packSIMD(_ int, _, _, _ []byte, _ int) (doneLanes, kept int) { return 0, 0 }

func transposeSIMD([]byte, int, []byte, int, int) (done bool) { return false }

func widenFractalsSIMD([]byte, []byte, Type, int) {}

func streamRowsSIMD([]byte, int, []byte, int, int, int) (done bool) { return false }

func scatterSIMD([]byte, int, []byte, int, int) (done bool) { return false }

func toStripsSIMD([]byte, int, []byte, int, int, int) (doneRows int) { return 0 }

func copyRowsSIMD([]byte, int, []byte, int, int, int) (done bool) { return false }

func accumulateSIMD(_, _, _ []byte, _, _ int, _ bool) (done bool) { return false }

func accumulatePairSIMD(_, _, _, _, _ []byte, _, _ int, _ bool) {}

func (*uniform) fillSIMD([]byte) (done bool) { return false }
