package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxSampledTokens = 8192
	// From this version of the protocol on, a server can ask its client for nothing outside a call.
	firstWithoutRequests = "2026-07-28"
)

// Sample has the model of the client on the standard streams answer a prompt, or says why it cannot.
//
//nolint:staticcheck // sampling is deprecated, but clients on earlier versions offer nothing else
func (s *Server) Sample(ctx context.Context, prompt string) (string, error) {
	const advice = "; Easel's chat can answer it"
	var hello *mcp.InitializeParams
	client := s.client.Load()
	if client != nil {
		hello = client.InitializeParams()
	}
	switch {
	case hello == nil:
		return "", errors.New("no agent is connected that offers MCP sampling" + advice)
	case hello.Capabilities == nil || hello.Capabilities.Sampling == nil:
		return "", errors.New("this agent does not offer MCP sampling" + advice)
	case hello.ProtocolVersion >= firstWithoutRequests:
		return "", fmt.Errorf("this agent speaks MCP %s, which has no sampling outside a tool call%s", hello.ProtocolVersion, advice)
	}
	result, err := client.CreateMessage(ctx, &mcp.CreateMessageParams{
		Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: prompt}}}, MaxTokens: maxSampledTokens,
	})
	if err != nil {
		return "", fmt.Errorf("the agent refused MCP sampling: %w", err)
	}
	text, isText := result.Content.(*mcp.TextContent)
	switch {
	case !isText:
		return "", errors.New("the model's answer is not text")
	case result.StopReason == "maxTokens":
		return "", errors.New("the model's answer was cut short at its limit of tokens")
	}
	return text.Text, nil
}
