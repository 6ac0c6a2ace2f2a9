package surface

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

const (
	maxHTMLDetails = 50
	htmlAliases    = "content text code srcdoc"
)

var htmlKind = kind{
	record: record{name: "html", finish: finishHTML, fields: []field{
		{name: "html", shape: textShape, derived: true, rival: "source", aliases: htmlAliases},
		{name: "source", shape: textShape, rival: "html", aliases: fileAliases, doc: "a file, in place of html"},
		{name: "height", shape: heightShape, doc: "px; omit to fit the content"},
		widthField,
	}},
	doc:      "a sandboxed page, for what the others cannot show",
	identity: htmlOrFile,
	reshape: func(r *reader, at string, given []member) []member {
		return dropFileLabel(r, at, given, "html "+htmlAliases)
	},
	path:       "source",
	telltale:   "html",
	state:      4,
	most:       100,
	incidental: "height width",
	act:        actOnHTML,
	meaning:    htmlOrFile,
	needs:      always(Frame),
	notes: "It has no network, so inline what it needs, or else the user is asked to allow the hosts that it loads from. Cookies and " +
		"localStorage outlast redraws, but throw in exports and some browsers: use try. One click or key press may send one message, " +
		"with an optional context object. The theme's " +
		"CSS variables include --background-color-default, --text-color-default, --text-color-muted and --border-color-default. " +
		"A source loads the styles, scripts, pictures and fonts that its tags, CSS and imports name by relative paths, and is redrawn " +
		"when any of them is edited; in a question, the user is offered Refresh. " +
		"Its script cannot fetch a file. The result's sources counts the files loaded with it.",
	example: `{"type":"html","html":"<button onclick=\"parent.postMessage({type:'a2ui:action',action:'ok'},'*')\">OK</button>"}`,
}

func htmlOrFile(n *Node) []any {
	if n.text("source") != "" {
		return by("source", dirField)(n)
	}
	return by("html")(n)
}

func finishHTML(r *reader, at string, o object) {
	r.finishFile(at, o, "html")
	if size := len(o.text("html")); size > MaxHTMLBytes {
		r.exceed("%s.html is %d bytes; the limit is %d MiB.", at, size, MaxHTMLBytes>>20)
	}
	r.clamp(at, o, "height", 16, 20_000)
}

func actOnHTML(_ *Node, act Act) (answer, error) {
	context := cmp.Or(act.Context, "{}")
	if !validName(act.Action) {
		return answer{}, fault.New(fault.InvalidArgument, "An html action's name must be one line of 1 to %d characters.", maxNameLength)
	}
	if jsonx.Depth(context) > MaxDepth || !json.Valid([]byte(context)) {
		return answer{}, fault.New(fault.InvalidArgument, "An html action's context must be JSON at most %d levels deep.", MaxDepth)
	}
	return answer{
		Message{Origin: "html", Summary: act.Action, Details: contextDetails(gjson.Parse(context)), Scripted: !act.Gesture},
		members{"action": {Str: act.Action}}, jsonx.Compact(context), jsonx.Object{}.With("source", "html"),
	}, nil
}

func contextDetails(context gjson.Result) []Detail {
	given := []member{{"context", context}}
	if context.IsObject() {
		given = membersOf(context)
	}
	var details []Detail
	for _, m := range given[:min(len(given), maxHTMLDetails)] {
		details = append(details, Detail{clip(m.name), excerpt.Start(plainText(m.value), maxDetailBytes)})
	}
	if more := len(given) - len(details); more > 0 {
		details = append(details, Detail{"…", fmt.Sprintf("%d more", more)})
	}
	return details
}
