package surface

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// kinds lists the components, in the order of the index. Each is defined in a file of its own.
var kinds = []*kind{
	&cardKind, &stackKind, &columnsKind, &tabsKind, &tabKind, &textKind, &badgeKind, &metricKind, &buttonKind,
	&tableKind, &chartKind, &filtersKind, &formKind, &listKind, &progressKind, &dividerKind, &imageKind, &diffKind, &diagramKind,
	&htmlKind, &previewKind, &logKind,
}

// A kind is one type of component, with all that sets it apart from the others. It must have a record and an example.
type kind struct {
	record
	// doc follows the type in the index. notes is the rest of what a model should know, and example a valid component.
	doc, notes, example string

	// synonyms are other names that models use for the type, each with the fields it implies.
	synonyms map[string]object
	// telltale is a field that no other kind has, and so gives the type when that is left out.
	telltale string
	// reshape rearranges members that models lay out in another way altogether.
	reshape func(r *reader, at string, given []member) []member

	// identity returns what, with the type, tells one node from another across draws.
	identity func(*Node) []any
	// likeness tells apart the nodes that have one identity, for as long as it stays the same.
	likeness func(*Node) []any
	// holder names the field from which its children come, if not "children". They last until that is given anew.
	holder string
	// state ranks how much the user loses if the page has to make the node anew.
	state int
	// most, if set, is how many one surface may have.
	most int
	// grows names the list that update_ui's append adds to, or the text if there is a join, which makes one
	// string of what is appended to it. The pieces are those of a list, unless a lone string was given.
	grows string
	join  func(before string, pieces []string, list bool) string
	// piece reads one of those pieces, unless they are markdown.
	piece func(r *reader, at string, v gjson.Result) any
	// incidental names the fields that only style it or show progress, and so do not change a question.
	incidental string

	// act words what the user did to it, which makes it a control. meaning returns all that the control says
	// and sends, and asks whether it is a question when it appears at a target.
	act     func(*Node, Act) (answer, error)
	meaning func(*Node) []any
	asks    func(Target) bool
	// draft describes what the user has entered in it and not sent, in about budget bytes.
	draft func(n *Node, entered members, budget int) jsonx.Object

	// path names the field that may hold a file's path. It is an image if that is set, and data says
	// what rows it needs if it has any.
	path  string
	image bool
	data  func(*Node) Data
	// usesDir reports whether a node that names no file still depends on the folder that it is drawn in.
	usesDir func(*Node) bool
	// needs returns the assets without which an export cannot draw the node.
	needs func(*Node) []Asset
}

// A record is an object with known fields.
type record struct {
	name   string
	fields []field
	// shorthand is the field that a bare string stands for, if any.
	shorthand string
	// finish checks and completes what depends on several fields.
	finish func(r *reader, at string, o object)
}

type field struct {
	name     string
	shape    shape
	required bool
	fallback any    // the value when it is left out
	derived  bool   // may be left out, and finish then fills it in
	aliases  string // other names that models use, separated by spaces
	doc      string
	quiet    bool   // left out of the index
	unlisted bool   // not for models
	private  bool   // left out of exports
	rival    string // the fields that say the same in another way; an update that sets one drops this one
}

var (
	idField       = field{name: "id", shape: nameShape}
	titleField    = field{name: "title", shape: textShape, aliases: "label heading header"}
	childrenField = field{
		name: "children", shape: childrenShape, fallback: []object{}, aliases: "child items components content body elements",
	}
	actionField  = field{name: "action", shape: nameShape, required: true, aliases: "action_name action_id on_click on_submit"}
	contextField = field{name: "context", shape: jsonShape, aliases: "data payload", private: true, doc: "returned with the message"}
	colorField   = field{name: "color", fallback: "default", aliases: "colour variant status tone", shape: oneOf(
		"default neutral gray grey secondary", "success green ok good positive", "warning warn yellow orange amber",
		"error danger red critical bad negative", "info blue primary",
	)}
)

// by returns a function that gives the values of the named fields.
func by(names ...string) func(*Node) []any {
	return func(n *Node) (values []any) {
		for _, name := range names {
			values = append(values, json.RawMessage(cmp.Or(rawOf(n.fields[name]), "null")))
		}
		return values
	}
}

// always returns a function that gives one asset for every node.
func always(a Asset) func(*Node) []Asset { return func(*Node) []Asset { return []Asset{a} } }

// kindNamed returns nil for a type that this release does not know.
func kindNamed(name string) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == name }); i >= 0 {
		return kinds[i]
	}
	return nil
}
