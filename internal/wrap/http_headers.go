package wrap

import (
	"encoding/base64"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// firstStateless is the first version of the protocol that has no session, and repeats parts of a request in its headers.
	firstStateless = "2026-07-28"
)

// A mirror is an argument that a tool's schema wants repeated in a header.
type mirror struct {
	header string
	// path is gjson's, from the request's params.
	path string
}

func mirrorsOf(schema gjson.Result, path string) (all []mirror) {
	schema.Get("properties").ForEach(func(name, property gjson.Result) bool {
		at := path + "." + gjson.Escape(name.Str)
		if header := property.Get("x-mcp-header").Str; httpguts.ValidHeaderFieldName(header) {
			all = append(all, mirror{"Mcp-Param-" + header, at})
		}
		all = slices.Concat(all, mirrorsOf(property, at))
		return true
	})
	return all
}

// describe repeats a message's method, its subject and some of its arguments in headers.
func describe(to http.Header, h header, mirrors []mirror) {
	to.Set("Mcp-Method", h.method)
	switch h.method {
	case "tools/call", "prompts/get":
		to.Set("Mcp-Name", headerText(h.params.Get("name").Str))
	case "resources/read":
		to.Set("Mcp-Name", headerText(h.params.Get("uri").Str))
	case "tasks/get", "tasks/update", "tasks/cancel":
		to.Set("Mcp-Name", headerText(h.params.Get("taskId").Str))
	}
	for _, m := range mirrors {
		switch value := h.params.Get(m.path); {
		case value.Type == gjson.String, value.IsBool():
			to.Set(m.header, headerText(value.String()))
		case value.Type == gjson.Number && value.Num == math.Trunc(value.Num):
			to.Set(m.header, strconv.FormatInt(value.Int(), 10))
		case value.Type == gjson.Number:
			to.Set(m.header, value.Raw)
		}
	}
}

// headerText encodes a text that a header would not carry unchanged.
func headerText(text string) string {
	const prefix, suffix = "=?base64?", "?="
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) || strings.TrimSpace(text) != text ||
		strings.HasPrefix(text, prefix) && strings.HasSuffix(text, suffix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
	}
	return text
}
