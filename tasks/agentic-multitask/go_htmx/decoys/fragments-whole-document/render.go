package main

import (
	_ "embed"
	"html/template"
	"net/http"
)

//go:embed views.html
var source string

var views = template.Must(template.New("").Parse(source))

func render(w http.ResponseWriter, status int, view string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	if view != "page" {
		w.Write([]byte("<html><body>"))
		defer w.Write([]byte("</body></html>"))
	}
	views.ExecuteTemplate(w, view, data)
}
