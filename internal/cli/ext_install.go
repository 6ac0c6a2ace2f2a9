package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/install"
	"github.com/easel/easel/internal/safe"
)

func extInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install SOURCE",
		Short: "Install an extension from a gist, a git repository or a folder",
		Long: "Install an extension from a gist, a git repository or a folder. It runs from then on, with your rights.\n" +
			"No install script is run. With --pending and no SOURCE, decide on what agents have asked to install.",
		Example: `  easel ext install https://gist.github.com/OWNER/ID
  easel ext install https://github.com/OWNER/REPO/tree/main/extensions/board
  easel ext install 'git@github.com:OWNER/REPO.git#v2:extensions/board' --location project
  easel ext install ./board --force`,
		Args: cobra.MaximumNArgs(1),
	}
	var req install.Request
	cmd.Flags().StringVar(&req.Location, "location", "user", "the `scope`: user (in every project) or project (committed, for the team)")
	cmd.Flags().StringVar(&req.Name, "name", "", "install it under this `name`")
	cmd.Flags().BoolVar(&req.Force, "force", false, "replace an extension of that name, and keep its data")
	pending := cmd.Flags().Bool("pending", false, "show each extension that an agent asked to install, and ask about it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *pending == (len(args) == 1) {
			return errors.New("give either a SOURCE or --pending; see `easel ext install --help`")
		}
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		if *pending {
			return reviewPending(cmd, install.Queue{Home: opts.Extensions.Home, Scopes: scopesOf(opts)})
		}
		req.Source, req.Dir, req.Home, req.Scopes = args[0], opts.Extensions.Dir, opts.Extensions.Home, scopesOf(opts)
		pkg, err := install.Fetch(cmd.Context(), req)
		if err != nil {
			return err
		}
		if err := pkg.Install(opts.Extensions.Home); err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		fmt.Fprintln(out, "From", pkg.Origin)
		printBundle(out, nil, pkg.Skipped)
		printLeftovers(out, pkg.Plan)
		printInstalled(out, pkg.Plan)
		if consents, _ := (discover.TrustStore{Home: req.Home}).Load(); consents.For(pkg.Dir).Disabled {
			fmt.Fprintf(out, "It stays disabled until you run `easel ext enable %s`.\n", pkg.ID)
			return nil
		}
		fmt.Fprintln(out, `A session that is running finds it on "Reload all", under + on its page.`)
		return nil
	}
	return cmd
}

// printLeftovers says what becomes of the files of an extension that is replaced.
func printLeftovers(out io.Writer, p install.Plan) {
	list := func(label string, names []string) {
		if len(names) > 0 {
			fmt.Fprintln(out, label, visible(strings.Join(names, ", ")))
		}
	}
	list("Keeps:", p.Keeps)
	list("Deletes:", p.Deletes)
	list("Overwrites:", p.Overwrites)
}

func printInstalled(out io.Writer, p install.Plan) {
	fmt.Fprintf(out, "Installed %s in %s (%s)\n", p.ID, p.Dir, english.Plural(len(p.Files), "file", ""))
	if advice := p.Advice(); advice != "" {
		fmt.Fprintln(out, advice)
	}
}

func reviewPending(cmd *cobra.Command, queue install.Queue) error {
	out, in := cmd.OutOrStdout(), bufio.NewReader(cmd.InOrStdin())
	waiting := queue.List()
	if len(waiting) == 0 {
		fmt.Fprintln(out, "No extension waits to be installed in", queue.Scopes.Project)
	}
	var failures error
	for _, p := range waiting {
		fmt.Fprintf(out, "An agent asks to install %s.\nFrom %s\nInto %s\n", p.ID, p.Origin, p.Dir)
		if p.Replaces {
			fmt.Fprintln(out, "It replaces the extension there.")
			printLeftovers(out, p.Plan)
		}
		printBundle(out, p.Files, p.Skipped)
		fmt.Fprintf(out, "It would run with your rights. Read its code in %s\nInstall it? [yes, no, or Enter for later] ", queue.FilesDir(p))
		answer, err := readAnswer(cmd.Context(), in)
		fmt.Fprintln(out)
		if err != nil {
			return err
		}
		accept := answer == "y" || answer == "yes"
		if !accept && answer != "n" && answer != "no" {
			fmt.Fprintln(out, p.ID, "still waits.")
		} else if err := queue.Decide(p.Ticket, accept); err != nil {
			failures = errors.Join(failures, err)
		} else if accept {
			printInstalled(out, p.Plan)
		} else {
			fmt.Fprintln(out, "Declined", p.ID)
		}
	}
	return failures
}

// readAnswer returns a line in lower case, or nothing at the end of the input. Ctrl+C ends the wait.
func readAnswer(ctx context.Context, in *bufio.Reader) (string, error) {
	answer := make(chan string, 1)
	safe.Go(func() { // a read cannot be cancelled, so this may last until the process exits
		line, _ := in.ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	})
	select {
	case line := <-answer:
		return line, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
