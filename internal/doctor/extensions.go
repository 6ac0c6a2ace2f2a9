package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/store"
)

// startTime is how long extensions get to start.
const startTime = 15 * time.Second

func checkExtensions(ctx context.Context, opts app.Options) (r Report) {
	if len(extension.Installed(opts.Extensions)) == 0 {
		return Report{{pass, "Extensions", "none is installed", ""}}
	}
	list, err := tryExtensions(ctx, opts)
	if err != nil {
		r = Report{{fail, "Extensions", err.Error(), "See that you can write to EASEL_HOME and to the temporary folder."}}
	}
	for _, e := range list {
		f := finding{pass, e.ID, "starts", ""}
		examine := fmt.Sprintf("Correct its code; `easel ext check %s` shows its log.", e.Dir)
		switch {
		case e.Status == extension.Disabled:
			f.message = "is disabled"
		case e.Status == extension.Untrusted && e.Rights.Outdated:
			f = finding{warn, e.ID, "has changed since you trusted it", fmt.Sprintf("Run `easel ext trust %s` to see how, and decide.", e.Name)}
		case e.Status == extension.Untrusted:
			f = finding{warn, e.ID, "is not trusted, so it does not run", fmt.Sprintf("Read its code, and run `easel ext trust %s`.", e.Name)}
		case e.Status == extension.Starting && len(e.Asks.Env) > 0:
			f = finding{warn, e.ID, e.Problem, "Run `easel open`, and decide."}
		case e.Status == extension.Failed || e.Status == extension.Starting:
			f = finding{fail, e.ID, cmp.Or(e.Problem, fmt.Sprintf("it did not join the session within %s", startTime)), examine}
		}
		r = append(r, f)
	}
	return r
}

// tryExtensions starts the extensions in a session that is thrown away, and returns how they fared.
func tryExtensions(ctx context.Context, opts app.Options) (list []extension.Info, err error) {
	scratch, err := os.MkdirTemp("", "easel-doctor-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	opts.Project, opts.Session, opts.Port = store.NewProject(scratch, opts.Project.Root), "", 0
	opts.NoOpen, opts.Stderr = true, io.Discard
	a, err := app.Start(opts)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	extensions := a.Current().Host.Extensions
	_ = extensions.Wait(ctx) // one that is late is still starting
	list, err = extensions.List(), a.Close()
	// If an extension had the session stored, its workspace and logs lie outside the scratch folder.
	stored, _ := opts.Project.List()
	for _, session := range stored {
		err = errors.Join(err, app.RemoveSession(opts, session.Name))
	}
	return list, err
}
