package surface

// How much of a surface the page must lay out at once. It takes markdown, code and diffs a stretch at a time.
const (
	maxListItems  = 20_000
	maxLabelBytes = 1 << 20
)

// weigh refuses a tree that would hold up the page although none of its components would.
func (r *reader) weigh(root *Node) {
	r.weighLogs(root)
	var items, labels int
	counts := map[*kind]int{}
	for n := range root.all {
		if counts[n.kind]++; n.kind.most > 0 && counts[n.kind] > n.kind.most {
			r.exceed("A surface holds at most %d %s components. Join them, or split the surface.", n.kind.most, n.kind.name)
		}
		items += int(n.fields["items"].Get("#").Int())
		for _, name := range [...]string{"title", "label", "caption", "value", "unit", "delta", "submit_label", "fields"} {
			labels += len(n.fields[name].Raw)
		}
		if variant := n.text("variant"); variant != "" && variant != "body" && variant != "code" {
			labels += len(n.text("content"))
		}
	}
	switch {
	case items > maxListItems:
		r.exceed("A surface holds at most %d list items. Put long data in a table.", maxListItems)
	case labels > maxLabelBytes:
		r.exceed("A surface holds at most %d MiB of headings, captions, labels and form fields. Put long text in a body or code text.",
			maxLabelBytes>>20)
	}
}
