package wire

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A link is the child, and the socket over which each side wakes the other.
type link struct {
	memory []byte
	socket int
	exited chan error
}

// Start runs a command with the mailbox's memory as its descriptor 3, and the socket as 4.
func Start(cmd *exec.Cmd) (*Mailbox, error) {
	memory, file, err := newSharedMemory()
	if err != nil {
		return nil, fmt.Errorf("sharing memory with the program: %w", err)
	}
	defer func() { _ = file.Close() }()
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, errors.Join(err, unix.Munmap(memory))
	}
	childsSocket := os.NewFile(uintptr(sockets[1]), "socket")
	defer func() { _ = childsSocket.Close() }()

	m := &Mailbox{shared: (*shared)(unsafe.Pointer(&memory[0])), link: link{memory, sockets[0], make(chan error, 1)}}
	m.turn.Store(simulatorsTurn)
	cmd.ExtraFiles = []*os.File{file, childsSocket}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	started := make(chan error)
	go m.supervise(cmd, started)
	if err := <-started; err != nil {
		return nil, errors.Join(err, m.release())
	}
	return m, nil
}

func newSharedMemory() ([]byte, *os.File, error) {
	fd, err := unix.MemfdCreate("aicoresim", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, nil, err
	}
	file := os.NewFile(uintptr(fd), "mailbox")
	if err := file.Truncate(int64(sharedBytes)); err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	memory, err := unix.Mmap(fd, 0, sharedBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return memory, file, nil
}

func (l *link) supervise(cmd *exec.Cmd, started chan<- error) {
	// The child is killed when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Start()
	started <- err
	if err != nil {
		return
	}
	err = cmd.Wait()
	// A process that the child has forked may still hold the other end.
	_ = unix.Shutdown(l.socket, unix.SHUT_RDWR)
	l.exited <- err
}

// Close waits for the program to end, and returns what [exec.Cmd.Wait] does.
func (m *Mailbox) Close() error { return errors.Join(<-m.exited, m.release()) }

func (l *link) release() error { return errors.Join(unix.Close(l.socket), unix.Munmap(l.memory)) }

// wake may fail on a child that has died, which the next sleep tells.
func (l *link) wake() { _ = unix.Send(l.socket, []byte{0}, unix.MSG_NOSIGNAL) }

// sleep reports whether the child still lives.
func (l *link) sleep() bool {
	var signals [16]byte
	n, err := unix.Read(l.socket, signals[:])
	return n > 0 || errors.Is(err, unix.EINTR)
}
