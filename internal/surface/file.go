package surface

import "strings"

// dirField holds the folder that a component's relative path started from when it was drawn. Trees of
// storage format 1 have none.
const dirField = "dir"

// A File is a path as the agent gave it. If that is relative, it starts from Dir.
type File struct{ Path, Dir string }

// File returns the file that the component names, if it names one. Dir is set even if it does not.
func (n *Node) File() (File, bool) {
	path := n.text(n.kind.path)
	return File{path, n.text(dirField)}, path != "" && !strings.HasPrefix(path, "data:")
}

// Image returns the image file that the component shows, if it shows one.
func (n *Node) Image() (File, bool) {
	if n == nil || !n.kind.image {
		return File{}, false
	}
	return n.File()
}

// Images returns the image files that t shows.
func (t Tree) Images() (all []File) {
	for n := range t.root.all {
		if file, ok := n.Image(); ok {
			all = append(all, file)
		}
	}
	return all
}
