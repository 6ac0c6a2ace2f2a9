package bridge

import (
	"slices"
	"strings"
)

// isLauncher reports whether a process with this name and command line only starts Easel for another: a shell, a
// wrapper named easel, such as the npm package's, or a package runner such as npx.
func isLauncher(name string, args []string) bool {
	shells := []string{"sh", "bash", "dash", "ash", "ksh", "zsh", "fish", "nu", "env", "cmd", "powershell", "pwsh"}
	runners := []string{"easel", "npx", "npx-cli", "npm", "npm-cli", "pnpm", "pnpx", "yarn", "bunx"}
	switch {
	case slices.Contains(shells, name), slices.Contains(runners, name):
		return true
	case len(args) == 0:
		return false
	case args[0] == "npm", strings.HasPrefix(args[0], "npm "): // npm replaces its command line with a title
		return true
	case len(args) == 1:
		return false
	}
	// The name is no help with a script: it is the runtime's, or that of its main thread.
	runtime, script := programName(args[0]), programName(args[1])
	return slices.Contains([]string{"node", "nodejs", "bun"}, runtime) && slices.Contains(runners, script) ||
		runtime == "bun" && args[1] == "x"
}

// programName returns the last part of a path, in lower case and without the quotes and extension that it may have.
func programName(path string) string {
	name := strings.ToLower(strings.Trim(path[strings.LastIndexAny(path, `/\`)+1:], `"`))
	for _, extension := range []string{".exe", ".js", ".cjs", ".mjs"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
