package surface

// Asks reports whether a tree puts a question to the user: with a form, or inline with a button.
func (t Tree) Asks(target Target) (asks bool) {
	t.walk(func(node, _ members) bool {
		kind := node["type"].Str
		asks = asks || kind == "form" || kind == "button" && target == Inline
		return !asks
	})
	return asks
}
