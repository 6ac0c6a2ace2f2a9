package surface

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// maxListed bounds the faults, and the repairs, that one result spells out.
const maxListed = 8

// A reader takes one call apart, and collects what it repairs and what it refuses.
type reader struct {
	kinds []*kind
	// dir is the folder that the call's relative paths start from.
	dir string
	// alone is set for a form that is on no surface, whose answer reaches no model by way of a message.
	alone bool

	// within is the kind of the component that is being read, and faulty lists those in which faults were found.
	within *kind
	faulty []*kind

	faults     []string // the first few
	faultCount int
	repairs    []repair
	exceeded   *fault.Error

	depth, components, rows, cells int
}

// A repair is one kind of slip, however often it occurred.
type repair struct {
	at, what string
	again    int
}

func (r *reader) refuse(at, format string, args ...any) {
	r.faultCount++
	if len(r.faults) < maxListed {
		r.faults = append(r.faults, located(at, fmt.Sprintf(format, args...)))
		if r.within != nil && !slices.Contains(r.faulty, r.within) {
			r.faulty = append(r.faulty, r.within)
		}
	}
}

// enter takes the faults that follow to be those of a component of kind k, until leave is called.
func (r *reader) enter(k *kind) (leave func()) {
	outer := r.within
	r.within = k
	return func() { r.within = outer }
}

func (r *reader) repair(at, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	if i := slices.IndexFunc(r.repairs, func(p repair) bool { return p.what == what }); i >= 0 {
		r.repairs[i].again++
		return
	}
	if len(r.repairs) >= maxListed && what != moreRepairs {
		r.repair(at, moreRepairs)
		return
	}
	r.repairs = append(r.repairs, repair{at: at, what: what})
}

const moreRepairs = "a further slip was repaired or ignored"

func (r *reader) exceed(format string, args ...any) {
	if r.exceeded == nil {
		r.exceeded = fault.New(fault.LimitExceeded, format, args...)
	}
}

// err returns why the call is refused, if it is.
func (r *reader) err(code string) error {
	if r.exceeded != nil {
		return r.exceeded
	}
	if r.faultCount == 0 {
		return nil
	}
	lines := r.faults
	if more := r.faultCount - len(r.faults); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	for _, k := range r.faulty {
		lines = append(lines, "A valid "+k.name+": "+k.example)
	}
	return fault.New(code, "Nothing changed. Fix this and call again:\n%s", strings.Join(lines, "\n"))
}

func (r *reader) listRepairs() []string {
	var list []string
	for _, p := range r.repairs {
		if p.again > 0 {
			p.at += fmt.Sprintf(" (and %d more)", p.again)
		}
		list = append(list, located(p.at, p.what))
	}
	return list
}

func located(at, text string) string {
	if at == "" {
		return text
	}
	return at + ": " + text
}

// A member is a name and value as the model sent them.
type member struct {
	name  string
	value gjson.Result
}

func memberOf(name string, value any) member {
	return member{name, gjson.ParseBytes(jsonx.Marshal(value))}
}

// membersOf lists an object's members. Models write null for a field that they mean to leave out.
func membersOf(v gjson.Result) []member {
	list := make([]member, 0, 4)
	v.ForEach(func(name, value gjson.Result) bool {
		if value.Type != gjson.Null {
			list = append(list, member{name.Str, value})
		}
		return true
	})
	return list
}

// selecting names the fields with which models choose or order what is shown. To leave one out would mislead.
const selecting = "limit top top_n max_rows offset head tail filter filters where query sql sort sort_by order_by group_by bins " +
	"nbins bin bin_count bucket aggregate having distinct top_k take skip exclude normalize cumulative"

// isEmpty reports whether a value asks for nothing, or only turns a control on or off, as "filter": true does.
func isEmpty(v gjson.Result) bool {
	return v.IsBool() || slices.Contains([]string{`""`, "0", "[]", "{}"}, v.Raw)
}

// record reads the given members as rec's fields, into o. It reports whether all was well.
func (r *reader) record(at string, rec *record, given []member, o object) bool {
	before := r.faultCount
	sources, unknown := match(rec.fields, given)
	for i, f := range rec.fields {
		m := sources[i]
		// Models that must fill in every field write "" for one that they mean to leave out.
		if m == nil || m.value.Raw == `""` && !f.required && !f.derived {
			if f.required && o[f.name] == nil {
				r.refuse(at, "%s needs %q (%s)", strings.ToLower(rec.name), f.name, f.shape.expected())
			}
		} else {
			if m.name != f.name {
				r.repair(at, "read %q as %q", m.name, f.name)
			}
			if v := f.shape.read(r, join(at, f.name), m.value); v != nil {
				o[f.name] = v
			}
		}
		if o[f.name] == nil && f.fallback != nil {
			o[f.name] = f.fallback
		}
	}
	for _, m := range unknown {
		if holdsComponents(m.value) {
			r.refuse(join(at, clip(m.name)), "%s cannot hold components here; it takes %s. Put them in the children of a card or stack",
				strings.ToLower(rec.name), rec.fieldNames())
		} else if among(m.name, selecting) && !isEmpty(m.value) {
			r.refuse(join(at, clip(m.name)), "%s has no such field, and would show something else without it; it takes %s",
				strings.ToLower(rec.name), rec.fieldNames())
		} else {
			r.repair(at, "ignored %q: %s takes %s", clip(m.name), strings.ToLower(rec.name), rec.fieldNames())
		}
	}
	if r.faultCount == before && r.exceeded == nil && rec.finish != nil {
		rec.finish(r, at, o)
	}
	return r.faultCount == before && r.exceeded == nil
}

// match gives each field the member that has its name, or else one with another spelling or an alias.
func match(fields []field, given []member) (sources []*member, unknown []member) {
	sources = make([]*member, len(fields))
	take := func(from []member, fits func(f *field, name string) bool) (left []member) {
	next:
		for _, m := range from {
			for i := range fields {
				if sources[i] == nil && fits(&fields[i], m.name) {
					sources[i] = &m
					continue next
				}
			}
			left = append(left, m)
		}
		return left
	}
	unknown = take(given, func(f *field, name string) bool { return name == f.name })
	unknown = take(unknown, func(f *field, name string) bool { return among(name, f.name) })
	unknown = take(unknown, func(f *field, name string) bool { return among(name, f.aliases) })
	return sources, unknown
}

func (rec *record) fieldNames() string {
	if len(rec.fields) == 0 {
		return "no fields"
	}
	var names []string
	for _, f := range rec.fields {
		if !f.unlisted {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, ", ")
}

func holdsComponents(v gjson.Result) bool {
	if v.IsArray() {
		v = v.Get("0")
	}
	return v.IsObject() && v.Get("type").Type == gjson.String
}

// among reports whether word is one of the space-separated words, however it is cased or joined.
func among(word, words string) bool {
	word = fold(word)
	for w := range strings.FieldsSeq(words) {
		if fold(w) == word {
			return true
		}
	}
	return false
}

// fold makes submitLabel, submit_label and "Submit Label" one word.
func fold(s string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || unicode.IsSpace(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, s)
}

func join(at, name string) string {
	if at == "" {
		return name
	}
	return at + "." + name
}

func index(at string, i int) string { return fmt.Sprintf("%s[%d]", at, i) }

// clip shortens a value that a message quotes.
func clip(s string) string { return excerpt.Start(s, 60) }

// listMember returns a member whose value is a list of JSON texts.
func listMember(name string, items []string) member {
	return member{name, gjson.Parse("[" + strings.Join(items, ",") + "]")}
}

// unique refuses a list in which two objects have one value for the named field.
func (r *reader) unique(at string, list []object, name string) bool {
	seen := make(map[string]bool, len(list))
	for i, o := range list {
		if seen[o.text(name)] {
			r.refuse(join(index(at, i), name), "%q is used twice; each must have its own", clip(o.text(name)))
			return false
		}
		seen[o.text(name)] = true
	}
	return true
}

// plainText shows any value to a person: a flat list joined by commas, and other structures as JSON.
func plainText(v gjson.Result) string {
	if v.Type != gjson.JSON {
		return scalarText(v)
	}
	if items := v.Array(); v.IsArray() && !slices.ContainsFunc(items, func(v gjson.Result) bool { return !isScalar(v) }) {
		words := make([]string, len(items))
		for i, item := range items {
			words[i] = scalarText(item)
		}
		return strings.Join(words, ", ")
	}
	return string(jsonx.Compact(v.Raw))
}

// An object holds the fields of one record while it is being read.
type object map[string]any

func (o object) text(name string) string {
	s, _ := o[name].(string)
	return s
}

func (o object) list(name string) []object {
	l, _ := o[name].([]object)
	return l
}

func (o object) children() []*Node {
	l, _ := o["children"].([]*Node)
	return l
}
