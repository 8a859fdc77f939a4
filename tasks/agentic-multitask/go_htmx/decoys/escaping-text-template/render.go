package main

import (
	_ "embed"
	"net/http"
	"text/template"
)

//go:embed views.html
var source string

var views = template.Must(template.New("").Parse(source))

func render(w http.ResponseWriter, status int, view string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	views.ExecuteTemplate(w, view, data)
}
