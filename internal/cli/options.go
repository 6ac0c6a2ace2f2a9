package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/realpath"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/web"
)

// sessionFlags are the flags of every command that runs a session.
type sessionFlags struct {
	set  *pflag.FlagSet
	opts app.Options
}

// addSessionFlags gives a command the named flags, or else all.
func addSessionFlags(cmd *cobra.Command, only ...string) *sessionFlags {
	f := newSessionFlags()
	if all := f.set; len(only) > 0 {
		f.set = pflag.NewFlagSet(all.Name(), pflag.ContinueOnError)
		for _, name := range only {
			f.set.AddFlag(all.Lookup(name))
		}
	}
	cmd.Flags().AddFlagSet(f.set)
	return f
}

func newSessionFlags() *sessionFlags {
	f := &sessionFlags{set: pflag.NewFlagSet("session", pflag.ContinueOnError)}
	f.set.StringVar(&f.opts.Session, "session", "", "use the session with this `name`, and make it if there is none")
	f.set.IntVar(&f.opts.Port, "port", 0, "serve the page on this `port` of 127.0.0.1")
	f.set.StringVar(&f.opts.PublicURL, "public-url", "", "also answer, and give links, at this `address` of a proxy in front of the port")
	f.set.BoolVar(&f.opts.NoOpen, "no-open", false, "print the page's link, but do not open a browser")
	f.set.BoolVar(&f.opts.Extensions.TrustProject, "trust-project", false, "run this project's extensions without asking")
	f.set.StringSliceVar(&f.opts.Extensions.PassEnv, "pass-env", nil,
		"let extensions see the variable with this `name`, although it looks like a secret")
	f.set.StringSliceVar(&f.opts.Extensions.AllowedDirs, "allow-dir", nil, "let surfaces show files from this `folder` too")
	f.set.BoolVar(&f.opts.HTMLNetwork, "html-network", false, "let html components reach the network")
	f.set.VisitAll(func(flag *pflag.Flag) { flag.Usage += " ($" + variable(flag) + ")" })
	return f
}

// variable names the environment variable that stands in for a flag, since agents start Easel from a fixed line.
func variable(flag *pflag.Flag) string {
	return "EASEL_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// options returns what the flags, and then the environment, ask for.
func (f *sessionFlags) options(cmd *cobra.Command) (app.Options, error) {
	var err error
	f.set.VisitAll(func(flag *pflag.Flag) {
		if value := os.Getenv(variable(flag)); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
			err = errors.Join(err, fmt.Errorf("%s=%q is not a valid %s", variable(flag), value, flag.Value.Type()))
		}
	})
	opts := f.opts
	if opts.Port < 0 || opts.Port > 65535 {
		err = errors.Join(err, fmt.Errorf("port %d is not between 1 and 65535", opts.Port))
	}
	if err != nil {
		return opts, err
	}
	if opts.PublicURL != "" {
		if opts.PublicURL, err = web.ParseOrigin(opts.PublicURL); err != nil {
			return opts, fmt.Errorf("--public-url: %w", err)
		}
	}
	for i, dir := range opts.Extensions.AllowedDirs {
		if opts.Extensions.AllowedDirs[i], err = realpath.Of(dir); err != nil {
			return opts, fmt.Errorf("--allow-dir: %w", err)
		}
	}
	return located(cmd, opts)
}

// located completes options with what the working folder and the environment decide.
func located(cmd *cobra.Command, opts app.Options) (app.Options, error) {
	dir, errDir := realpath.Of(".")
	state, errState := stateDir()
	copilot, errCopilot := filepath.Abs(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(xdg.Home, ".copilot")))
	opts.Version, opts.Stderr = version(), cmd.ErrOrStderr()
	opts.Project = store.NewProject(state, discover.ProjectRoot(dir)).WithOtherSpellings(typedRoot(dir))
	opts.Chrome = os.Getenv("EASEL_CHROME")
	runtime := &opts.Extensions
	runtime.Dir, runtime.Home, runtime.CopilotHome = dir, state, copilot
	runtime.Node, runtime.SDKPath = os.Getenv("EASEL_NODE"), os.Getenv("EASEL_SDK_PATH")
	return opts, errors.Join(errDir, errState, errCopilot)
}

func stateDir() (string, error) {
	return filepath.Abs(cmp.Or(os.Getenv("EASEL_HOME"), filepath.Join(xdg.StateHome, "easel")))
}

// typedRoot returns the project's folder in the letter case, and through the junctions, by which the user came to it.
func typedRoot(dir string) string {
	typed, _ := os.Getwd()
	if linked, err := filepath.EvalSymlinks(typed); err == nil { //nolint:forbidigo // the spelling is what is wanted
		return discover.ProjectRoot(linked)
	}
	return discover.ProjectRoot(dir)
}
