package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/browser"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/ticket"
	"github.com/easel/easel/internal/web"
)

func openCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open",
		Short: "Open the page of this project's session",
		Long: "Open the page of this project's running session, or of the one last used.\n" +
			"A session that is not running is served until you press Ctrl-C.",
		Args: cobra.NoArgs,
	}
	flags := addSessionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		chosen, err := chooseSession(opts.Project, opts.Session)
		if running := opts.Project.Running(); errors.Is(err, errNoSession) && opts.Session == "" && len(running) > 0 {
			chosen, err = running[0].Listing, running[0].Err // its page lists the others
		}
		if err != nil {
			return err
		}
		if !chosen.Running {
			opts.Session = chosen.Name
			return serveStored(cmd, opts)
		}
		openRunning(cmd, opts, chosen.Info)
		return nil
	}
	return cmd
}

func openRunning(cmd *cobra.Command, opts app.Options, info store.Info) {
	link := app.OwnerLinkOf(cmd.Context(), opts.Project, info)
	fmt.Fprintln(cmd.OutOrStdout(), link)
	if !opts.NoOpen {
		launcher, err := browser.Find()
		if err == nil {
			err = ticket.In(opts.Project.Home()).Open(link, launcher.Open)
		}
		if err == nil {
			return
		}
		fmt.Fprintf(opts.Stderr, "easel: could not open a browser (%v); open the link above yourself\n", err)
	}
	if port := app.PortOf(cmd.Context(), opts.Project, info); browser.OverSSH() && strings.HasPrefix(link, web.Loopback(port)) {
		fmt.Fprintln(opts.Stderr, "From another machine, first run:", browser.Forward(port))
	}
}

var errNoSession = errors.New("no session yet")

// chooseSession returns the named session, or else the latest that is running, or else the latest. That of
// a review which has ended is passed over for an agent's.
func chooseSession(project store.Project, name string) (store.Listing, error) {
	list, err := project.List()
	if err != nil {
		return store.Listing{}, err
	}
	if len(list) == 0 {
		return store.Listing{}, fmt.Errorf("%s has %w: one starts when an agent first draws something, or try `easel demo`",
			project.Root, errNoSession)
	}
	i := slices.IndexFunc(list, func(l store.Listing) bool { return l.Running })
	if i < 0 {
		i = max(0, slices.IndexFunc(list, func(l store.Listing) bool { return !l.ForReview() }))
	}
	if name != "" {
		if i = slices.IndexFunc(list, func(l store.Listing) bool { return l.Name == name }); i < 0 {
			return store.Listing{}, fmt.Errorf("this project has no session %q; `easel sessions` lists them", name)
		}
	}
	return list[i], list[i].Err
}

func serveStored(cmd *cobra.Command, opts app.Options) error {
	a, err := app.Start(opts)
	if err != nil {
		return err
	}
	if _, err := a.Current().Link(); err != nil {
		return errors.Join(err, a.Close())
	}
	fmt.Fprintln(cmd.OutOrStdout(), a.Current().OwnerLink())
	fmt.Fprintf(opts.Stderr, "No agent is using session %q. Press Ctrl-C to stop showing it, so that an agent can resume it.\n", opts.Session)
	a.Current().Open()
	<-cmd.Context().Done()
	return a.Close()
}
