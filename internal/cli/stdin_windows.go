package cli

import "os"

// polledStdin returns standard input as it is, since Windows cannot poll a pipe that it did not open for that.
func polledStdin() *os.File { return os.Stdin }
