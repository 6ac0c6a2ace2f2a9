package proxy

// A Frame is an origin of its own, behind the page's port.
type Frame struct {
	// Name is what goes before ".localhost". Nobody who has not been told it can guess it.
	Name string
	// Local is the origin for a browser on this machine.
	Local string
	// Close gives the name up.
	Close func()
}
