package export

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"strings"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/ui"
)

// policy allows what is in the file and nothing else. The frames of html components inherit it, so it is as
// wide as they need; their sandbox keeps them out of the document.
const policy = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data: blob:; style-src 'unsafe-inline' data: blob:; " +
	"img-src data: blob:; font-src data: blob:; media-src data: blob:; connect-src data: blob:; worker-src blob:; " +
	"form-action 'none'; base-uri 'none'"

const skeleton = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="` + policy + `">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>%s</title>
<link rel="icon" href="%s">
<style>%s</style>
<body>
<noscript>This export needs JavaScript. Open it in a web browser.</noscript>
<div id="app"></div>
<script type="application/json" id="contents">%s</script>
<script type="importmap">%s</script>
<script type="module">%s</script>
`

// html returns the document, with whatever came from the session passed through redact.
func (e *embedder) html(redact *strings.Replacer) (_ string, err error) {
	read := func(name string) []byte {
		data, failure := fs.ReadFile(ui.Files(), name)
		err = errors.Join(err, failure)
		return data
	}
	if e.uses[surface.Frame] {
		e.Frame = string(read("frame.html"))
	}
	// The script asks for a library by its address on the server.
	imports := map[string]string{}
	for _, library := range []surface.Asset{surface.Charts, surface.Diagrams, surface.Highlighter, surface.Math, surface.Editor} {
		if e.uses[library] {
			script, failure := ui.Library(string(library))
			imports["/assets/"+string(library)+".js"], err = dataURL("text/javascript", script), errors.Join(err, failure)
		}
	}
	// In JSON a < can only be in a string, where an escape keeps it from ending the script.
	contents := strings.ReplaceAll(redact.Replace(string(jsonx.Marshal(e.contents))), "<", `\u003c`)
	page := fmt.Sprintf(skeleton, html.EscapeString(redact.Replace(e.Title)), dataURL("image/svg+xml", read("assets/icon.svg")),
		read("export.css"), contents, jsonx.Marshal(map[string]any{"imports": imports}), read("export.js"))
	return page, err
}

func dataURL(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}
