package proc

import (
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tree is a job object that kills its members when our handle closes, as it does when we die.
type tree struct {
	job  windows.Handle
	root uint32
}

// startTree starts cmd suspended, so that it cannot spawn anything before it is in the job.
func startTree(cmd *exec.Cmd) (*tree, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	if err := quoteForBatch(cmd); err != nil {
		return nil, err
	}
	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("create job object: %w", err)
	}
	t := &tree{job: job}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		t.end()
		return nil, err
	}
	t.root = uint32(cmd.Process.Pid)
	if err := t.adoptRoot(); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		t.end()
		return nil, fmt.Errorf("put %q in a job object: %w", cmd.Path, err)
	}
	return t, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

func (t *tree) adoptRoot() error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	root, err := windows.OpenProcess(access, false, t.root)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(root) }()
	if err := windows.AssignProcessToJobObject(t.job, root); err != nil {
		return err
	}
	// os/exec has closed the thread handle that ResumeThread would need.
	resume := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	if status, _, _ := resume.Call(uintptr(root)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// terminate reaches the tree only if we share a console with it. Otherwise the root's cue to leave
// is the caller closing its stdin.
func (t *tree) terminate() { _ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, t.root) }

// end kills what is left of the tree and releases it.
func (t *tree) end() { _ = windows.CloseHandle(t.job) }
