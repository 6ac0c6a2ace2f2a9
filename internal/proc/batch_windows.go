package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/easel/easel/internal/lazy"
)

var (
	plainWord = lazy.Regexp(`^[\w@+./:\\-]+$`)
	// Backslashes escape only where a quote follows, as the closing one does.
	escapingBackslashes = lazy.Regexp(`(\\+)("|$)`)
)

// quoteForBatch makes cmd pass its arguments whole if it is a batch file, as npx and whatever npm installs are.
// Windows runs those through cmd.exe, for which os/exec does not quote: & would end the command, and ^ would vanish.
// A %NAME% still becomes that variable's value.
func quoteForBatch(cmd *exec.Cmd) error {
	if !IsBatchFile(cmd.Path) {
		return nil
	}
	words := []string{`"` + filepath.Clean(cmd.Path) + `"`}
	for _, arg := range cmd.Args[1:] {
		if strings.ContainsAny(arg, "\r\n") {
			return fmt.Errorf("%s is a batch file, which cannot take an argument with a line break", cmd.Path)
		}
		if !plainWord().MatchString(arg) {
			arg = escapingBackslashes().ReplaceAllString(arg, "$1$1$2")
			arg = `"` + strings.ReplaceAll(arg, `"`, `""`) + `"`
		}
		words = append(words, arg)
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return fmt.Errorf("find cmd.exe: %w", err)
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`
	return nil
}
