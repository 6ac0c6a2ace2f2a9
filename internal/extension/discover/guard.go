package discover

import (
	"encoding/json"
	"os"
	"strings"
)

// GuardExitCode is what a process exits with when it was about to import code that the user has not agreed to.
// [TrustStore.ReadCode] includes that file from then on, so the extension is no longer trusted.
const GuardExitCode = 177

// Guard returns the variable that makes the process of the trusted extension in dir check each module
// that it imports from that folder or from the project. The SDK's guard.cjs reads it.
func (s TrustStore) Guard(dir, digest, project string) string {
	settings, _ := json.Marshal(map[string]any{
		"dir": realPath(dir), "project": realPath(project), "exitCode": GuardExitCode,
		"snapshot": s.snapshotPath(dir, digest), "imports": s.codePath(dir, importsFile),
	})
	return GuardVariable + "=" + string(settings)
}

// GuardVariable is the name of the variable from [TrustStore.Guard].
const GuardVariable = "EASEL_CODE_GUARD"

// HasSnapshot reports whether the store has what the guard compares with. [TrustStore.KeepSnapshot] writes it.
func (s TrustStore) HasSnapshot(code Code) bool {
	return isRegular(s.snapshotPath(code.Dir, code.Digest))
}

// refusedImports returns the files at which the guard has stopped the extension in dir.
func (s TrustStore) refusedImports(dir string) []string {
	data, _ := os.ReadFile(s.codePath(dir, importsFile)) // if it is lost, the guard stops at them again
	return strings.Split(string(data), "\x00")
}
