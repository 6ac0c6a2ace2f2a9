package screenshot

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/easel/easel/internal/fault"
)

// Find returns the path of the named program, or else of the first browser that is installed.
func Find(program string) (string, error) {
	if program != "" {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fault.New(CodeNoBrowser, "EASEL_CHROME is %q, which is not a program. "+
				"The user can set it to Chrome or Chromium, or unset it. read_ui describes a surface without a browser.", program)
		}
		return path, nil
	}
	for _, candidate := range candidates() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(CodeNoBrowser, "No Chrome or Chromium was found, so no picture can be taken. "+
		"The user can install one, or set EASEL_CHROME to its path. read_ui describes a surface without a browser.")
}

func candidates() []string {
	list := []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "microsoft-edge", "brave-browser",
		"chromium-headless-shell", "chrome-headless-shell",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, dir := range []string{"/", os.Getenv("HOME")} {
				list = append(list, filepath.Join(dir, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, name := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if dir := os.Getenv(variable); dir != "" {
					list = append(list, filepath.Join(dir, name))
				}
			}
		}
	}
	return list
}
