// Serve runs one proxy for the browser tests. It takes each line of stdin as the next target, or an
// empty one as none, and answers with the proxy's URL. Its argument is the page's origin.
package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/ui"
)

func main() {
	script, err := fs.ReadFile(ui.Files(), "canvas-theme.js")
	if err != nil {
		log.Fatal(err)
	}
	p, err := proxy.Listen(proxy.Config{Script: script, Embedder: os.Args[1]})
	if err != nil {
		log.Fatal(err)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); fmt.Println(p.URL()) {
		if lines.Text() == "" {
			p.ClearTarget()
		} else if err := p.SetTarget(lines.Text()); err != nil {
			log.Fatal(err)
		}
	}
}
