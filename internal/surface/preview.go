package surface

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

var previewKind = kind{
	record: record{name: "preview", finish: finishPreview, fields: []field{
		{name: "url", shape: shape{typescript: "string", read: readLoopbackURL}, required: true, aliases: "src href address source port"},
		{name: "height", shape: heightShape, fallback: 640.0, quiet: true, doc: "px"},
		widthField,
	}},
	doc:        "a dev server on localhost, live",
	identity:   func(n *Node) []any { return []any{n.Server().Port} },
	state:      4,
	most:       20,
	incidental: "height width",
	notes: "Start the server yourself. Nothing connects to it until the user allows its port, once in a session. Hot reload works, " +
		"so an edit needs no new draw. A comment that the user pins to it names its route and element.",
	example: `{"type":"preview","url":"http://localhost:5173/pricing","width":"phone"}`,
}

// widthField is the width at which a frame starts. Models also give pixels and percentages, which are no reason to refuse a draw.
var widthField = field{name: "width", aliases: "device viewport", quiet: true, shape: func() shape {
	widths := []string{"phone mobile", "tablet", "full desktop"}
	s := oneOf(widths...)
	choose := s.read
	s.read = func(r *reader, at string, v gjson.Result) any {
		if !among(v.Str, strings.Join(widths, " ")) {
			r.repair(at, "ignored the width %s; there are phone, tablet and full", clip(v.Raw))
			return nil
		}
		return choose(r, at, v)
	}
	return s
}()}

func finishPreview(r *reader, at string, o object) { r.clamp(at, o, "height", 120, 4000) }

// readLoopbackURL gives a URL its scheme, its port and a path.
func readLoopbackURL(r *reader, at string, v gjson.Result) any {
	const maxLength = 2000
	given := strings.TrimSpace(v.String())
	text := given
	if _, err := strconv.Atoi(strings.TrimPrefix(text, ":")); err == nil {
		text = "localhost:" + strings.TrimPrefix(text, ":")
	}
	if scheme, _, found := strings.Cut(text, "://"); !found || strings.Contains(scheme, "/") {
		text = "http://" + text
	}
	// Servers that listen on every interface print these.
	text = strings.NewReplacer("//0.0.0.0:", "//127.0.0.1:", "//[::]:", "//[::1]:").Replace(text)
	u, err := url.Parse(text)
	if err != nil || len(text) > maxLength || u.User != nil || u.Scheme != "http" && u.Scheme != "https" ||
		!slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, strings.ToLower(u.Hostname())) {
		r.refuse(at, `must be an address on localhost, such as "http://localhost:5173/", not %s; for a file, draw html with a source`,
			clip(v.Raw))
		return nil
	}
	host := strings.ToLower(strings.TrimSuffix(u.Host, ":"+u.Port()))
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if u.Port() == "" {
		port, err = map[string]uint64{"http": 80, "https": 443}[u.Scheme], nil
	}
	if err != nil || port == 0 {
		r.refuse(at, "has no port from 1 to 65535: %s", clip(v.Raw))
		return nil
	}
	if text != given {
		r.repair(at, "read %q as %q", clip(given), clip(text))
	}
	if u.Host = host + ":" + strconv.FormatUint(port, 10); u.Path == "" {
		u.Path = "/"
	}
	return u.String()
}

// A Server is what a preview shows.
type Server struct {
	// Origin always names the port.
	Origin string
	Port   int
}

// Server returns the server that a preview shows. For another component, it has no port.
func (n *Node) Server() Server {
	u, err := url.Parse(n.text("url"))
	if err != nil || n.Type() != "preview" {
		return Server{}
	}
	port, _ := strconv.Atoi(u.Port())
	return Server{u.Scheme + "://" + u.Host, port}
}
