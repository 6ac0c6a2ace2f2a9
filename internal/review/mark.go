package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

const (
	maxQuoteBytes = 4000
	// contextBytes is how much of what stands around a selection is kept, for the page to tell its copies apart.
	contextBytes = 64
)

// A mark is what the server noted of a spot, in order to name it to the agent and to find it again.
type mark struct {
	// Type and Label are the component's.
	Type  string `json:"type"`
	Label string `json:"label,omitempty"`
	Quote string `json:"quote,omitempty"`
	// Path is that of the file that a log, table or pin is in.
	Path string `json:"path,omitempty"`
	// Row counts from 1.
	Row int `json:"row,omitempty"`
	// Print stands for the content that a pin or a log's lines were in.
	Print string `json:"print,omitempty"`
	// Others has the identities of the other components of its type, none of which can be this one redrawn.
	Others []string `json:"others,omitempty"`

	// Part is the text that it is in, and Span where. Without a span, it is about the whole part.
	Part document.Part `json:"part,omitzero"`
	Span *anchor.Span  `json:"span,omitempty"`
	// Siblings is the digest of a list of the other parts that the surface had, none of which can be this one renamed.
	Siblings string `json:"siblings,omitempty"`
	// Lost is set if what the user saw had gone before it could be noted.
	Lost bool `json:"lost,omitempty"`
}

func quoteOf(marks []mark) string {
	var quotes []string
	for _, m := range marks {
		if m.Quote != "" {
			quotes = append(quotes, m.Quote)
		}
	}
	return excerpt.Start(strings.Join(quotes, "\n\n"), maxQuoteBytes)
}

// mark notes a spot, and gives the review the texts that the mark refers to. A spot that is no longer there is marked as
// lost, so that the user's words are kept.
func (sc *scene) mark(r *review, spot Spot) (mark, Place, error) {
	if err := tidy(&spot); err != nil {
		return mark{}, Place{}, err
	}
	var m mark
	order, found := sc.orderOf(spot.Key), false
	place := Place{spot, []int{order}}
	if order >= 0 {
		n := sc.nodes[order]
		m.Type, m.Label = n.Type(), n.Label()
		if file, named := n.File(); named {
			m.Path = file.Path
		}
		switch _, copied := sc.Documents[m.Type].(document.Copier); {
		case spot.Log != nil:
			found = sc.markLog(&m, &place)
		case spot.Row != "":
			found = sc.markRow(&m, &place)
		case copied && m.Type != "html" || spot.Selection != nil && sc.Documents[m.Type] == nil:
			found = sc.markText(r, &m, &place)
		default:
			m.Print, found = sc.print(n), true
			place.Order = append(place.Order, pinOrder(spot.Pin))
		}
		if m.Part.Digest == "" {
			m.Others = sc.others(n)
		}
	}
	// An inline text has no version of its own, so only the revision tells that it is not the one that the user saw.
	if !found || sc.Revision < sc.drawn.Reworded && spot.Version == "" && spot.Selection == nil && spot.Row == "" && spot.Log == nil {
		m, place = mark{Type: m.Type, Label: m.Label, Path: cmp.Or(spot.Path, m.Path), Lost: true}, Place{spot, []int{order}}
		if spot.Selection != nil {
			m.Quote = spot.Selection.Text
		}
	}
	m.Quote = excerpt.Start(m.Quote, maxQuoteBytes)
	place.Selection = shorten(place.Selection)
	return m, place, nil
}

// tidy checks a spot, and puts its ranges in order.
func tidy(spot *Spot) error {
	spot.EndLine = cmp.Or(spot.EndLine, spot.Line)
	if spot.EndLine < spot.Line {
		spot.Line, spot.EndLine = spot.EndLine, spot.Line
	}
	if p := spot.Pin; p != nil {
		share := func(v float64) float64 { return math.Round(min(max(v, 0), 1)*1e4) / 1e4 }
		spot.Pin = &Pin{share(p.X), share(p.Y), excerpt.Start(p.Element, 500), excerpt.Start(p.Route, 500), p.Trace}
	}
	rest := *spot
	rest.Selection = nil
	if len(jsonx.Marshal(rest)) > MaxTextBytes {
		return fault.New(fault.LimitExceeded, "The description of this place is too long.")
	}
	return nil
}

func shorten(s *anchor.Selection) *anchor.Selection {
	if s == nil || len(s.Text) > maxQuoteBytes {
		return nil
	}
	return &anchor.Selection{
		Before: strings.ToValidUTF8(s.Before[max(0, len(s.Before)-contextBytes):], ""),
		Text:   s.Text,
		After:  strings.ToValidUTF8(s.After[:min(len(s.After), contextBytes)], ""),
	}
}

func pinOrder(p *Pin) int {
	if p == nil {
		return -1
	}
	return int(p.Y * 1e4)
}

func (sc *scene) markLog(m *mark, p *Place) bool {
	q, ok, _ := sc.Logs.Quote(sc.ref(p.Key), p.Log.From, p.Log.To)
	m.Quote, m.Print = q.Text, digest(q.Text)
	p.Line, p.EndLine, p.Order = q.First, q.Last, append(p.Order, int(p.Log.From))
	if s := p.Selection; s != nil && ok {
		text := anchor.New(q.Text, 1)
		span, _ := text.Narrow(text.All(), *s)
		m.Quote = text.Quote(span)
	}
	return ok
}

func (sc *scene) markRow(m *mark, p *Place) bool {
	if _, err := strconv.Atoi(p.Row); err == nil {
		// The id follows the row, which its number would not.
		found, _ := sc.Tables.Locate(tables.Query{Filtered: tables.Filtered{Ref: sc.ref(p.Key)}}, p.Row)
		p.Row = found.ID
	}
	rows, err := sc.Tables.Pick(sc.ref(p.Key), []string{p.Row})
	if err != nil || len(rows) != 1 {
		return false
	}
	m.Quote, m.Row, p.Order = string(rows[0].Cells), rows[0].Number, append(p.Order, rows[0].Number)
	return true
}

func (sc *scene) markText(r *review, m *mark, p *Place) bool {
	t := sc.pointedAt(r, p.Spot)
	if t == nil {
		return false
	}
	m.Part, m.Path = t.Part, ""
	m.Part.Text = anchor.Text{}
	if !t.Opaque && (p.Line > 0 || t.worded) {
		span, ok := t.Text.All(), true
		if !t.worded {
			span, ok = t.Text.Range(p.Line, p.EndLine)
		}
		written := true
		if ok && p.Selection != nil {
			span, written = t.Text.Narrow(span, *p.Selection)
			// What is drawn need not be what is written, as with a formula or a formatted number.
			ok = written || p.Version != "" || sc.Revision >= sc.drawn.Reworded
		}
		if !ok {
			return false
		}
		m.Span, m.Quote = &span, t.Text.Quote(span)
		// A table's cells, for one, are no part of its wording.
		if t.worded && !written {
			m.Quote = p.Selection.Text
		}
	}
	r.keep(t.Part)
	m.Siblings = sc.listSiblings(r, t)
	spot := p.Spot
	if *p = t.place(spot, m.Span); spot.Since > 0 && spot.Side == "old" {
		p.Since, p.Side = spot.Since, spot.Side
	}
	return true
}

// pointedAt returns the part that a spot is in, at the version that the page showed.
func (sc *scene) pointedAt(r *review, spot Spot) *target {
	order := sc.orderOf(spot.Key)
	d, name := sc.read(order, Showing{spot.Key, spot.Shown}), spot.Name
	if spot.Since > 0 && name.Side == "old" {
		parts, _ := r.reviewed(spot.Since, spot.Key, sc.nodes[order].Type())
		d, name.Side = &doc{Showing: Showing{Key: spot.Key}, order: order, copy: document.Copy{Parts: parts}}, "new"
	}
	all := d.targets()
	for _, match := range []func(*target) bool{
		func(t *target) bool { return t.Side == "" || t.Name == name },
		// A comment on a whole file need not name a side.
		func(t *target) bool { return t.Path == name.Path && t.Repeat == name.Repeat && name.Side == "" },
	} {
		for _, t := range slices.Backward(all) {
			if match(t) {
				return t
			}
		}
	}
	return nil
}

// identity is what tells a part from its siblings.
func identity(p document.Part) string { return cmp.Or(p.Path, p.Digest) }

func (sc *scene) listSiblings(r *review, of *target) (digest string) {
	var list []string
	for _, t := range sc.targets() {
		if (t.Path == "") == (of.Path == "") && t.worded == of.worded {
			list = append(list, identity(t.Part))
		}
	}
	part := document.NewPart(document.Name{}, anchor.New(strings.Join(list, "\n"), 1))
	r.keep(part)
	return part.Digest
}

// identify returns what tells a component from the others of its type.
func (sc *scene) identify(n *surface.Node) string {
	file, _ := n.File()
	if name := cmp.Or(n.Field("id").Str, file.Path); name != "" {
		return name
	}
	return sc.print(n)
}

func (sc *scene) others(of *surface.Node) (identities []string) {
	own := sc.identify(of)
	for _, n := range sc.nodes {
		if n.Type() == of.Type() && sc.identify(n) != own {
			identities = append(identities, sc.identify(n))
		}
	}
	return identities
}

// print returns a digest of all that a component shows.
func (sc *scene) print(n *surface.Node) string {
	if known, ok := sc.prints[n]; ok {
		return known
	}
	fields := n.Public()
	delete(fields, "key")
	content := []any{fields}
	if file, ok := n.Image(); ok {
		if image, err := sc.Folders.From(file.Dir).ReadImage(file.Path, ""); err == nil {
			content = append(content, image.URL)
		}
	} else if file, ok := n.File(); ok {
		if info := sc.Folders.From(file.Dir).Stat(file.Path); info != nil {
			content = append(content, info.Size(), info.ModTime().UnixNano())
		}
	}
	if sc.prints == nil {
		sc.prints = map[*surface.Node]string{}
	}
	sc.prints[n] = digest(string(jsonx.Marshal(content)))
	return sc.prints[n]
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }
