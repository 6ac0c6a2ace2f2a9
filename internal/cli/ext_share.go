package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/share"
)

func extShareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "share NAME",
		Short: "Publish an extension as a gist",
		Long: "Publish an extension, given by name, id or path, as a gist that Easel and GitHub Copilot can install.\n" +
			"The gist is secret, which means that anyone with its link can read it. Sharing again updates it.\n" +
			"The token comes from GH_TOKEN, GITHUB_TOKEN or gh, and GITHUB_API_URL selects the GitHub.\n" +
			"Only the link goes to standard output.",
		Args: oneArgument("the extension's name, id or folder"),
	}
	var publish share.Options
	cmd.Flags().BoolVar(&publish.Public, "public", false, "list the gist on your profile")
	cmd.Flags().BoolVar(&publish.New, "new", false, "make a new gist, even if this extension has one")
	dryRun := cmd.Flags().Bool("dry-run", false, "check and list the files, and send nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		folder, err := folderToShare(scopesOf(opts), args[0])
		if err != nil {
			return err
		}
		parcel, err := share.Pack(folder)
		if err != nil {
			return err
		}
		report := cmd.ErrOrStderr()
		fmt.Fprintln(report, folder.Dir)
		printBundle(report, parcel.Files, parcel.Skipped)
		if *dryRun {
			fmt.Fprintln(report, "These can be shared. Nothing was sent.")
			return nil
		}
		publish.Home = opts.Extensions.Home
		shared, err := parcel.Publish(cmd.Context(), publish)
		if err != nil {
			return err
		}
		for _, note := range shared.Notes {
			fmt.Fprintln(report, note)
		}
		verb, kind := "Made a", "secret gist, which anyone with the link can read"
		if shared.Updated {
			verb = "Updated its"
		}
		if shared.Public {
			kind = "public gist"
		}
		fmt.Fprintf(report, "%s %s. To install it, give this link to `easel ext install`:\n", verb, kind)
		_, err = fmt.Fprintln(cmd.OutOrStdout(), shared.URL)
		return err
	}
	return cmd
}

func folderToShare(scopes discover.Scopes, arg string) (discover.Folder, error) {
	if arg != "." && !strings.Contains(filepath.ToSlash(arg), "/") {
		return share.Find(scopes, arg)
	}
	dir, err := filepath.Abs(arg)
	return scopes.Folder(discover.User, dir), err
}

// printBundle lists files with their sizes, and then what was left out.
func printBundle(out io.Writer, files []bundle.Entry, skipped []string) {
	for _, f := range files {
		fmt.Fprintf(out, "%10s  %s\n", humanize.IBytes(uint64(f.Size)), f.Path)
	}
	if len(skipped) > 0 {
		fmt.Fprintln(out, "Left out:", strings.Join(skipped, ", "))
	}
}
