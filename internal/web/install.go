package web

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/easel/easel/internal/exthost"
)

// maxShownBytes is how much of one file the page is sent.
const maxShownBytes = 1 << 20

// installRequests are what the page can ask about the extensions that wait to be installed.
func installRequests(in *exthost.Installs) map[string]handler {
	type params struct {
		Ticket, Path string
		Accept       bool
	}
	type file struct {
		Text   string `json:"text"`
		Binary bool   `json:"binary,omitempty"`
		Cut    bool   `json:"cut,omitempty"`
	}
	return map[string]handler{
		// With the agent's link, this would read folders that its own sandbox keeps from it.
		"read_install": handleSlow(func(_ context.Context, p params) (any, error) {
			data, err := in.Read(p.Ticket, p.Path)
			// Node runs a script that has stray bytes in it, so those must not hide one.
			if !utf8.Valid(data) && !strings.HasSuffix(strings.ToLower(p.Path), "js") {
				return file{Binary: true}, err
			}
			return file{Text: string(data[:min(len(data), maxShownBytes)]), Cut: len(data) > maxShownBytes}, err
		}).forOwner(),
		"decide_install": handleSlow(func(_ context.Context, p params) (any, error) {
			return nil, in.Decide(p.Ticket, p.Accept)
		}).forOwner(),
	}
}
