// Package feed connects a session's tables and charts to their rows.
package feed
