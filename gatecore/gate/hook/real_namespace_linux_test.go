//go:build realharness

package hook_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// binaryVariable names the built intutic, and is set only inside the namespace.
const binaryVariable = "INTUTIC_TEST_BINARY"

// TestMain runs the tests again in a network namespace that has only loopback, so that no
// harness can reach its vendor. Where that cannot be made, nothing runs.
func TestMain(m *testing.M) {
	inside, prepare := os.Getenv(binaryVariable) != "", runInNamespace
	if inside {
		prepare = raiseLoopback
	}
	if err := prepare(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if inside {
		m.Run()
	}
}

func runInNamespace() error {
	dir, err := os.MkdirTemp("", "intutic")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "intutic")
	if out, err := exec.Command("go", "build", "-o", binary, "example.com/intutic/cmd/intutic").
		CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	tests := exec.Command("/proc/self/exe", os.Args[1:]...)
	tests.Env = append(os.Environ(), binaryVariable+"="+binary)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := tests.Start(); err != nil {
		return fmt.Errorf(
			"cannot make a network namespace: %w\nallow user namespaces; the harnesses never run without one", err)
	}
	return tests.Wait()
}

func raiseLoopback() error {
	if all, err := net.Interfaces(); err != nil || len(all) != 1 || all[0].Name != "lo" {
		return errors.Join(fmt.Errorf("the namespace has more than loopback: %v", all), err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, lo)
}
