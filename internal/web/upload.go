package web

import (
	"io"
	"net/http"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/upload"
)

// takeUpload saves the request's body as a file, and answers with its path. It has a request of its own, so that
// a large file holds up nothing on the socket.
func takeUpload(w http.ResponseWriter, r *http.Request, p *page.Service) {
	if p.Session.Ended() {
		http.Error(w, page.ErrEnded.Message, http.StatusConflict)
		return
	}
	name := r.URL.Query().Get("name")
	path, err := "", upload.TooLarge(name)
	if r.ContentLength <= upload.MaxBytes {
		path, err = p.Uploads.Save(name, r.Body)
	}
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, path) // the page has gone
	case fault.From(err).Code == fault.LimitExceeded:
		http.Error(w, fault.From(err).Message, http.StatusRequestEntityTooLarge)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// serveUpload gives back an upload that is a picture, for the page to show. It is known by its content.
func serveUpload(w http.ResponseWriter, r *http.Request, p *page.Service) {
	file, err := p.Uploads.Open(r.URL.Query().Get("path"))
	if err != nil {
		http.Error(w, fault.From(err).Message, http.StatusNotFound)
		return
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 512)) // what cannot be read is no picture
	format := http.DetectContentType(head)
	if !strings.HasPrefix(format, "image/") {
		http.Error(w, "This file is not a picture.", http.StatusUnsupportedMediaType)
		return
	}
	w.Header().Set("Content-Type", format)
	_, _ = w.Write(head)
	_, _ = io.Copy(w, file) // the page has gone
}
