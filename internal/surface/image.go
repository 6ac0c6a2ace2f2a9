package surface

import (
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/lazy"
)

var imageKind = kind{
	record: record{name: "image", finish: finishImage, fields: []field{
		{
			name: "src", shape: imageShape, required: true, aliases: "source path file url data data_url content",
			doc: "a file's path or a data URL",
		},
		{name: "alt", shape: textShape, aliases: "alt_text description"},
		{name: "caption", shape: textShape, aliases: "title label"},
		{name: "height", shape: heightShape, aliases: "max_height", quiet: true},
	}},
	identity:   by("src"),
	synonyms:   map[string]object{"img": nil, "picture": nil, "screenshot": nil},
	incidental: "height",
	path:       "src",
	image:      true,
	notes: "PNG, JPEG, GIF, WebP or SVG. A file is read again at each draw, so draw again after you change it. " +
		"Nothing is loaded from the network.",
	example: `{"type":"image","src":"shots/home.png","alt":"The home page","caption":"After the change"}`,
}

var (
	imageShape = shape{typescript: "string", read: readImage}

	svgMarkup = lazy.Regexp(`(?s)^(<\?xml.*?\?>\s*)?<svg[\s>]`)
	remoteURL = lazy.Regexp(`(?i)^[a-z][a-z0-9+.-]+://`)
	// driveInURL is how a Windows path starts in a file URL.
	driveInURL = lazy.Regexp(`^/[A-Za-z]:`)
)

// base64Starts are the formats' signatures, as base64 spells them.
var base64Starts = map[string]string{"iVBORw0KGgo": "png", "/9j/4": "jpeg", "R0lGOD": "gif", "UklGR": "webp"}

// readImage returns a path, or a data URL that starts with "data:image/".
func readImage(r *reader, at string, v gjson.Result) any {
	src, ok := readText(r, at, v).(string)
	if !ok {
		return nil
	}
	src = strings.TrimSpace(src)
	for start, format := range base64Starts {
		if strings.HasPrefix(src, start) && !strings.Contains(src, ".") {
			r.repair(at, "read base64 as a data URL")
			return "data:image/" + format + ";base64," + src
		}
	}
	if markup, plain := strings.CutPrefix(src, "data:image/svg+xml"); plain {
		// Unescaped, the # of a colour would end the URL.
		if _, markup, _ = strings.Cut(markup, ","); svgMarkup().MatchString(markup) && strings.Contains(markup, "#") {
			return svgURL(strings.ReplaceAll(markup, "%23", "#"))
		}
	}
	switch file, err := url.Parse(src); {
	case strings.HasPrefix(src, "data:image/"):
		return src
	case svgMarkup().MatchString(src):
		r.repair(at, "read SVG markup as a data URL")
		return svgURL(src)
	case err == nil && file.Scheme == "file" && file.Path != "":
		r.repair(at, "read a file URL as its path")
		if driveInURL().MatchString(file.Path) {
			return file.Path[1:]
		}
		return file.Path
	case remoteURL().MatchString(src):
		r.refuse(at, "%q is remote, and the page loads nothing from the network; save it to a file and send the path", clip(src))
	case src == "" || strings.HasPrefix(src, "data:"):
		r.refuse(at, "must be a file's path, or a data URL that starts with data:image/")
	default:
		return src
	}
	return nil
}

func svgURL(markup string) string {
	// Markup that is written for an HTML page can do without the namespace, but an image cannot.
	if !strings.Contains(markup, "xmlns=") {
		markup = strings.Replace(markup, "<svg", `<svg xmlns="http://www.w3.org/2000/svg"`, 1)
	}
	return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(markup))
}

func finishImage(r *reader, at string, o object) {
	r.checkSVGURL(join(at, "src"), o.text("src"))
	r.clamp(at, o, "height", 16, 20_000)
}
