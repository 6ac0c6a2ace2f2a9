package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

// BenchmarkAppendRow times update_ui from an MCP client, with its commit to SQLite.
func BenchmarkAppendRow(b *testing.B) {
	const row = `{"job":"build","state":"passed","seconds":12.5}`
	for _, rows := range []int{100, 100_000} {
		b.Run(fmt.Sprintf("rows=%d", rows), func(b *testing.B) {
			agent := easeltest.Connect(b, easeltest.Start(b, easeltest.Options(b)), easeltest.Client{})
			table := `{"surface_id":"s","component":{"type":"table","id":"t","rows":[` + strings.Repeat(row+",", rows-1) + row + `]}}`
			appendRow := func() { agent.Call("update_ui", `{"surface_id":"s","updates":[{"id":"t","append":[`+row+`]}]}`) }
			agent.Draw(table)
			appendRow()
			for b.Loop() {
				appendRow()
			}
		})
	}
}
