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
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/mcpserver"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/web"
)

func callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON|-]",
		Short: "Call a tool of this project's running session",
		Long: "Call a tool of this project's running session with arguments in JSON, or from standard input for -.\n" +
			"It prints each block of the result on a line, and exits with 1 if the tool failed.\n" +
			"What the user does on a surface drawn this way comes back to `easel call`, and never to the agent.",
		Example: `  easel call render_ui '{"surface_id":"go","target":"inline","wait":true,
    "component":{"type":"button","label":"Deploy","action":"deploy"}}'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name one of the tools: %s", strings.Join(tools.Names(), ", "))
			}
			return cobra.MaximumNArgs(2)(cmd, args)
		},
	}
	name := cmd.Flags().String("session", "", "call the session with this `name` ($EASEL_SESSION)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		arguments, err := readArguments(cmd.InOrStdin(), args[1:])
		if err != nil {
			return err
		}
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		info, err := runningSession(opts.Project, cmp.Or(*name, os.Getenv("EASEL_SESSION")))
		if err != nil {
			return err
		}
		client := mcp.NewClient(&mcp.Implementation{Name: "easel-call", Version: opts.Version}, &mcp.ClientOptions{
			ProgressNotificationHandler: printNews(opts.Stderr),
		})
		session, err := client.Connect(cmd.Context(), &mcp.StreamableClientTransport{
			Endpoint: web.ToolsURL(info.Port), HTTPClient: &http.Client{Transport: asShell(info.Tokens.Caller)},
			DisableStandaloneSSE: true, MaxRetries: -1,
		}, nil)
		if err != nil {
			return fmt.Errorf("reach session %q: %w", info.Name, err)
		}
		defer session.Close()
		if err := offers(cmd.Context(), session, args[0]); err != nil {
			return err
		}
		result, err := session.CallTool(cmd.Context(), &mcp.CallToolParams{
			Name: args[0], Arguments: arguments, Meta: mcp.Meta{"progressToken": "wait"},
		})
		switch {
		case err != nil && cmd.Context().Err() != nil:
			return fmt.Errorf("interrupted before %s had an answer", args[0])
		case err != nil: // a tool's own failure is a result
			return fmt.Errorf("session %q ended before %s had an answer: %w", info.Name, args[0], err)
		}
		if err := printResult(cmd.OutOrStdout(), result); err != nil || !result.IsError {
			return err
		}
		return fmt.Errorf("%s failed", args[0])
	}
	return cmd
}

// printNews prints what a waiting call has to say, such as that its answer is held, once each time that changes.
func printNews(out io.Writer) func(context.Context, *mcp.ProgressNotificationClientRequest) {
	last := tools.Waiting
	return func(_ context.Context, progress *mcp.ProgressNotificationClientRequest) {
		status := progress.Params.Message
		if status != last && status != tools.Waiting {
			fmt.Fprintln(out, "easel:", status)
		}
		last = status
	}
}

// offers fails unless the session has a tool, and then names those that it has.
func offers(ctx context.Context, session *mcp.ClientSession, name string) error {
	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil || tool.Name == name {
			return err
		}
		names = append(names, tool.Name)
	}
	return fmt.Errorf("there is no tool %q, only %s", name, strings.Join(names, ", "))
}

func readArguments(stdin io.Reader, args []string) (json.RawMessage, error) {
	if len(args) == 0 {
		return json.RawMessage("{}"), nil
	}
	data := []byte(args[0])
	if args[0] == "-" {
		var err error
		text := transform.NewReader(stdin, unicode.BOMOverride(transform.Nop))
		if data, err = io.ReadAll(io.LimitReader(text, tools.MaxCallBytes+1)); err != nil {
			return nil, fmt.Errorf("read standard input: %w", err)
		}
	}
	if len(data) > tools.MaxCallBytes {
		return nil, fmt.Errorf("limit_exceeded: one call may be at most %d MiB", tools.MaxCallBytes>>20)
	}
	var arguments json.RawMessage
	if err := json.Unmarshal(data, &arguments); err != nil {
		return nil, fmt.Errorf("the arguments must be one JSON object: %w", err)
	} else if arguments[0] != '{' {
		return nil, errors.New("the arguments must be one JSON object, in braces")
	}
	return arguments, nil
}

// runningSession returns the named session, or the only one that is running.
func runningSession(project store.Project, name string) (store.Info, error) {
	list, err := project.List()
	if err != nil {
		return store.Info{}, err
	}
	list = slices.DeleteFunc(list, func(l store.Listing) bool {
		return !l.Running || l.Name != cmp.Or(name, l.Name) || name == "" && l.ForReview()
	})
	switch {
	case len(list) == 1:
		return list[0].Info, list[0].Err
	case len(list) > 1:
		var names []string
		for _, l := range list {
			names = append(names, l.Name)
		}
		return store.Info{}, fmt.Errorf("several sessions are running; choose one with --session: %s", strings.Join(names, ", "))
	case name != "":
		return store.Info{}, fmt.Errorf("session %q is not running; `easel sessions` lists them", name)
	}
	return store.Info{}, errors.New("no session is running in " + project.Root +
		"; start one with `easel serve` (an agent's counts once it has drawn something)")
}

// printResult prints text as it is, and any other block, such as an image, as its JSON.
func printResult(out io.Writer, result *mcp.CallToolResult) (err error) {
	for _, block := range result.Content {
		var line []byte
		if text, ok := block.(*mcp.TextContent); ok {
			line = []byte(text.Text)
		} else if line, err = json.Marshal(block); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s\n", line); err != nil {
			return err
		}
	}
	return nil
}

// asShell is a transport that presents a session's caller token.
type asShell string

func (token asShell) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	r.Header.Set(mcpserver.ShellHeader, "1")
	return http.DefaultTransport.RoundTrip(r)
}
