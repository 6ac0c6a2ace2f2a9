package mcpserver

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeInert answers a client as a server that offers nothing, for an agent that has Easel's tools from
// elsewhere. To exit instead would have the agent report a server that failed.
func ServeInert(ctx context.Context, version string, in io.Reader, out io.Writer) error {
	s := &Server{mcp: mcp.NewServer(&mcp.Implementation{Name: "easel", Title: "Easel", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})}
	return s.Serve(ctx, in, out)
}
