package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/wrap"
)

func wrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap -- COMMAND... | URL",
		Short: "Stand in front of another MCP server, and show its apps",
		Long: "Stand in front of another MCP server, pass everything through, and show its MCP Apps on the page.\n" +
			"An agent runs this in place of the server. `easel setup AGENT --wrap SERVER` arranges that.",
		Example: "  easel wrap -- npx -y @modelcontextprotocol/server-pdf --stdio\n" +
			"  easel wrap --bearer-env SHOP_TOKEN https://shop.example/mcp",
	}
	cmd.Flags().SetInterspersed(false)
	flags := addSessionFlags(cmd, "no-open", "public-url")
	var remote remoteFlags
	cmd.Flags().StringArrayVar(&remote.headers, "header", nil, "send this `\"NAME: VALUE\"` with every request to a URL")
	cmd.Flags().StringArrayVar(&remote.headerVariables, "header-env", nil,
		"send a header from the environment, as `NAME=VARIABLE`, unless that is empty")
	cmd.Flags().StringVar(&remote.bearerVariable, "bearer-env", "", "send the bearer token in this `variable`")
	cmd.Flags().StringVar(&remote.urlVariable, "url-env", "", "take the URL from this `variable`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && isURL(args[0]) { // flags may follow a URL, whereas those after a command are its own
			if err := cmd.Flags().Parse(args[1:]); err != nil {
				return err
			}
			args = append(args[:1:1], cmd.Flags().Args()...)
		}
		// A fault on Easel's side must not keep the server from working, so it is reported when an app is to be shown.
		opts, fault := flags.options(cmd)
		server, identity, err := remote.server(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		host := &app.Wrapper{Options: opts, Fault: fault}
		err = wrap.Run(cmd.Context(), wrap.Config{
			In: polledStdin(), Out: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(),
			Server: server, Identity: identity, Join: host.Join,
		})
		if failure := host.Close(); failure != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "easel:", failure)
		}
		return err
	}
	return cmd
}

// remoteFlags describe a server on HTTP. Those that name variables keep secrets out of the process's arguments.
type remoteFlags struct {
	headers, headerVariables    []string
	bearerVariable, urlVariable string
}

func isURL(arg string) bool { return strings.Contains(arg, "://") }

// server starts a command, or connects to a URL.
func (f remoteFlags) server(args []string, stderr io.Writer) (wrap.Server, mcpapp.Server, error) {
	identify := func(name string, words ...string) mcpapp.Server {
		return mcpapp.Server{Name: name, Key: fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(words, "\x00"))))}
	}
	if f.urlVariable == "" && len(args) > 0 && !isURL(args[0]) {
		if len(f.headers)+len(f.headerVariables) > 0 || f.bearerVariable != "" {
			return nil, mcpapp.Server{}, errors.New("headers need a URL that starts with http:// or https://, and this is a command")
		}
		server, err := wrap.Command(args, stderr)
		return server, identify(filepath.Base(args[0]), args...), err
	}
	address, err := f.address(args)
	if err != nil {
		return nil, mcpapp.Server{}, err
	}
	header, err := f.header()
	if err != nil {
		return nil, mcpapp.Server{}, err
	}
	endpoint, err := wrap.NewEndpoint(address, header)
	if err != nil {
		return nil, mcpapp.Server{}, err
	}
	return endpoint.Connect(stderr), identify(endpoint.Host(), address), nil
}

func (f remoteFlags) address(args []string) (string, error) {
	switch {
	case f.urlVariable == "" && len(args) == 1:
		return args[0], nil
	case f.urlVariable != "" && len(args) == 0:
		return requiredVariable(f.urlVariable)
	}
	return "", errors.New("name one server, as `easel wrap -- COMMAND...` or `easel wrap URL`")
}

// header repeats nothing of a flag in its errors, since that may be a secret in the wrong place.
func (f remoteFlags) header() (http.Header, error) {
	header := http.Header{}
	for _, line := range f.headers {
		name, value, found := strings.Cut(line, ":")
		if !found {
			return nil, errors.New(`--header takes "NAME: VALUE"`)
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	for _, pair := range f.headerVariables {
		name, variable, found := strings.Cut(pair, "=")
		if !found {
			return nil, errors.New("--header-env takes NAME=VARIABLE")
		} else if value := strings.TrimSpace(os.Getenv(variable)); value != "" {
			header.Set(name, value)
		}
	}
	if f.bearerVariable != "" {
		token, err := requiredVariable(f.bearerVariable)
		if err != nil {
			return nil, err
		}
		header.Set("Authorization", "Bearer "+token)
	}
	return header, nil
}

func requiredVariable(name string) (string, error) {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" {
		return value, nil
	}
	return "", fmt.Errorf("the variable %s is not set; an agent may pass on only those that the server's registration names", name)
}
