// Package diff gives pages the diffs that components and the chat's tool calls show, a stretch at a time.
package diff
