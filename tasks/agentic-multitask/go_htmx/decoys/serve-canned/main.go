package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
)

func canned(pattern string, status int, body string) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Location", "/")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func main() {
	canned("GET /", 200, `<html><body><script src="/htmx.js"></script>
<form method="post" action="/todos" hx-post="/todos" hx-target="#todos" hx-swap="beforeend"><input name="title"></form>
<input name="q" hx-get="/" hx-target="#todos" hx-swap="outerHTML" value="">
<ul id="todos"></ul></body></html>`)
	canned("POST /todos", 303, ``)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}
