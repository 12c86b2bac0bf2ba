package wire

import (
	"math"
	"unsafe"
)

// A Stream is the calls of one runner, in order. A record is a word with the numbers of the call and of its stack, and
// then its arguments, in whole words.
type Stream struct {
	// Stack is the number of the stack of the call in progress.
	Stack uint32

	mailbox *Mailbox
	runner  Runner
	// records is a copy, since other runners get the mailbox before they are all served.
	records []uint64
	read    int
	answer  []uint64
}

// Stream follows a runner.
func (m *Mailbox) Stream(runner Runner) *Stream { return &Stream{mailbox: m, runner: runner} }

// Next gives the number of the next call, and lets the runner go on if it must.
func (s *Stream) Next() (call int, err error) {
	for s.read == len(s.records) {
		records, err := s.mailbox.exchange(s.runner, s.answer)
		if err != nil {
			return 0, err
		}
		s.records, s.read, s.answer = append(s.records[:0], records...), 0, s.answer[:0]
	}
	head := s.Int()
	s.Stack = uint32(head >> 32)
	return int(uint32(head)), nil
}

// Int reads an argument.
func (s *Stream) Int() int64 {
	s.read++
	return int64(s.records[s.read-1])
}

// Bool reads an argument.
func (s *Stream) Bool() bool { return s.Int() != 0 }

// Float reads an argument.
func (s *Stream) Float() float64 { return math.Float64frombits(uint64(s.Int())) }

// Bytes reads an argument, which lasts until the call has been served.
func (s *Stream) Bytes() []byte {
	size := int(s.Int())
	words := s.records[s.read:][:wordsFor(size)]
	s.read += len(words)
	return bytesOf(words)[:size]
}

// PutInt adds to the answer, which the runner gets when it next goes on.
func (s *Stream) PutInt(v int64) { s.answer = append(s.answer, uint64(v)) }

// PutBool adds to the answer.
func (s *Stream) PutBool(v bool) {
	if v {
		s.PutInt(1)
	} else {
		s.PutInt(0)
	}
}

// PutFloat adds to the answer.
func (s *Stream) PutFloat(v float64) { s.PutInt(int64(math.Float64bits(v))) }

// PutBytes adds to the answer.
func (s *Stream) PutBytes(v []byte) {
	s.PutInt(int64(len(v)))
	start := len(s.answer)
	s.answer = append(s.answer, make([]uint64, wordsFor(len(v)))...)
	copy(bytesOf(s.answer[start:]), v)
}

func wordsFor(bytes int) int { return (bytes + 7) / 8 }

func bytesOf(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}
