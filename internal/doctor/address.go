package doctor

import (
	"context"
	"fmt"
	"os"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/browser"
	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/internal/web"
)

func checkBrowser(noOpen bool) finding {
	const subject = "Browser"
	if noOpen {
		return finding{pass, subject, "not opened, since EASEL_NO_OPEN is set", ""}
	}
	launcher, err := browser.Find()
	if err != nil {
		return finding{warn, subject, err.Error(), "Set BROWSER to a program that opens links, or open the one that `easel open` prints."}
	}
	return finding{pass, subject, "opened with " + launcher.Name, ""}
}

// checkAddress says where the page is, and how a browser on another machine gets there.
func checkAddress(ctx context.Context, opts app.Options) Report {
	const subject = "Address"
	shared, err := gateway.Inspect(ctx, opts.Project.Home())
	port := shared.Port
	var r Report
	switch {
	case err != nil:
		return Report{{fail, subject, err.Error(), ""}}
	case opts.Port != 0:
		port = opts.Port
		r = Report{{pass, subject, web.Loopback(port) + ", which EASEL_PORT names", ""}}
	case port == 0:
		return Report{{pass, subject, "none yet; the first session to show something picks a port for all", ""}}
	case shared.Held:
		r = Report{{pass, subject, fmt.Sprintf("%s, for every session (%d running)", web.Loopback(port), len(opts.Project.Running())), ""}}
	case shared.Taken:
		r = Report{{warn, subject, fmt.Sprintf("another program has port %d", port), "End it, or the next session takes a new port."}}
	default:
		r = Report{{pass, subject, web.Loopback(port) + ", once a session shows something", ""}}
	}
	if remote, is := checkRemote(opts, port, shared.Socket); is {
		r = append(r, remote)
	}
	return r
}

func checkRemote(opts app.Options, port int, socket string) (_ finding, isRemote bool) {
	const subject = "Remote"
	switch codespace := os.Getenv("CODESPACE_NAME"); {
	case opts.PublicURL != "":
		return finding{pass, subject, fmt.Sprintf("links lead to %s, which must forward to 127.0.0.1:%d", opts.PublicURL, port), ""}, true
	case codespace != "":
		public := fmt.Sprintf("https://%s-%d.%s", codespace, port, os.Getenv("GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN"))
		return finding{warn, subject, "in a codespace, whose web editor has no 127.0.0.1", "Set EASEL_PUBLIC_URL=" + public}, true
	case os.Getenv("VSCODE_IPC_HOOK_CLI") != "" && os.Getenv("BROWSER") != "":
		return finding{pass, subject, "in a remote window of VS Code, which forwards the port itself", ""}, true
	case browser.OverSSH():
		return finding{pass, subject, "over SSH; on your own machine, run\n" + browser.Forward(port) +
			"\nor, if others use this machine,\n" + browser.ForwardTo(port, socket), ""}, true
	}
	return finding{}, false
}
