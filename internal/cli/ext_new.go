package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/scaffold"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/realpath"
)

func extNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a working extension to start from",
		Long: "Write a working extension to start from, with the types that an editor needs. It is trusted.\n" +
			"In the project it goes to .github/extensions, for the team; for the user, to $COPILOT_HOME/extensions.",
		Args: oneArgument("the new extension's name"),
	}
	location := cmd.Flags().String("location", string(discover.Project), "the `scope` to put it in: project or user")
	kind := cmd.Flags().String("kind", scaffold.Canvas, "the `template`: canvas (a page with actions) or basic (one tool)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		scopes := scopesOf(opts)
		if scopes.Dir(discover.Source(strings.ToLower(*location))) == "" {
			return fmt.Errorf("--location must be project or user, not %q", *location)
		}
		folder, err := exthost.Scaffold(opts.Extensions.Home, scopes, *location, args[0], strings.ToLower(*kind))
		if err != nil {
			return err
		}
		dir := nearby(opts.Extensions.Dir, folder.Dir)
		fmt.Fprintf(cmd.OutOrStdout(), "Created %s in %s\n\n", folder.ID, dir)
		if strings.Contains(dir, " ") {
			dir = `"` + dir + `"`
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Run it as you edit:  easel ext dev %s\nCheck it:            easel ext check %[1]s\n", dir)
		return nil
	}
	return cmd
}

// oneArgument is [cobra.ExactArgs] with an error that says what the argument is.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("`%s` takes one argument, %s, and got %d", cmd.CommandPath(), what, len(args))
		}
		return nil
	}
}

// nearby shortens a path that lies in the working folder.
func nearby(workdir, path string) string {
	if rel, err := filepath.Rel(workdir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// extensionFolder returns the folder that an argument names, or that holds the file that it names. The
// name of an extension will not do, since naming the folder is the consent to run what is in it.
func extensionFolder(opts app.Options, arg string) (string, error) {
	info, err := os.Stat(arg)
	if err == nil && !info.IsDir() {
		return realpath.Of(filepath.Dir(arg))
	}
	if err == nil {
		return realpath.Of(arg)
	}
	var hints []string
	for _, f := range scopesOf(opts).Scan() {
		if f.Name == arg || f.ID == arg {
			hints = append(hints, nearby(opts.Extensions.Dir, f.Dir))
		}
	}
	if len(hints) > 0 {
		return "", fmt.Errorf("there is no folder %q; the extension of that name is in %s", arg, strings.Join(hints, " and "))
	}
	return "", fmt.Errorf("find the extension's folder: %w", err)
}
