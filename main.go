// Easel gives a coding agent a canvas in the user's browser. See README.md.
package main

import (
	"os"

	"github.com/easel/easel/internal/cli"
	"github.com/easel/easel/internal/reader"
)

func main() {
	reader.ServeIfAsked()
	os.Exit(cli.Main())
}
