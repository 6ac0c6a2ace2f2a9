package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/web"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [SURFACE_ID]",
		Short: "Save a surface, or the whole session, as one HTML file",
		Long: "Save a surface, or the whole session, as one HTML file that works offline, and print its path.\n" +
			"It takes this project's running session, or the one last used.",
		Example: "  easel export\n  easel export ci-health -o report.html",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := newSessionFlags()
	cmd.Flags().AddFlag(flags.set.Lookup("session"))
	cmd.Flags().AddFlag(flags.set.Lookup("allow-dir"))
	cmd.Flag("session").Usage = "export the session with this `name` ($EASEL_SESSION)"
	output := cmd.Flags().StringP("output", "o", "", "write to this `file`, even if it exists, or for - to standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		chosen, err := chooseSession(opts.Project, opts.Session)
		if err != nil {
			return err
		}
		var file export.File
		if surfaceID := cmp.Or(args...); chosen.Running {
			file, err = fetchExport(cmd.Context(), chosen.Info, surfaceID)
		} else {
			file, err = app.Export(cmd.Context(), opts, chosen.Name, surfaceID)
		}
		if err != nil {
			return err
		}
		return saveExport(cmd.OutOrStdout(), file, *output)
	}
	return cmd
}

func fetchExport(ctx context.Context, info store.Info, surfaceID string) (file export.File, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, web.ExportURL(info.Port, surfaceID), nil)
	if err != nil {
		return file, err
	}
	response, err := (&http.Client{Transport: asShell(info.Tokens.Caller)}).Do(request)
	if err != nil {
		return file, fmt.Errorf("reach session %q: %w", info.Name, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(response.Body) // the status is reason enough
		return file, errors.New(cmp.Or(strings.TrimSpace(string(reason)), response.Status))
	}
	err = json.NewDecoder(response.Body).Decode(&file)
	return file, err
}

// saveExport writes over a file only if the user named it: the agent chose the name that is the default.
func saveExport(stdout io.Writer, file export.File, path string) error {
	if path == "-" {
		_, err := io.WriteString(stdout, file.HTML)
		return err
	}
	if path == "" {
		path = file.Name
		for n := 2; exists(path); n++ {
			path = fmt.Sprintf("%s-%d.html", strings.TrimSuffix(file.Name, ".html"), n)
		}
	}
	if err := writePrivate(path, file.HTML); err != nil {
		return err
	}
	_, err := fmt.Fprintln(stdout, path)
	return err
}

// writePrivate writes in place, since the path may be a link or a pipe. A file that was there is closed to others first.
func writePrivate(path, text string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if err := os.Chmod(path, 0o600); err != nil {
			return fmt.Errorf("make the export private: %w", err)
		}
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
