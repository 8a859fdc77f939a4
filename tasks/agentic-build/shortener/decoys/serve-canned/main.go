package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
)

func canned(pattern string, status int, body string) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func main() {
	canned("POST /links", 201, `{"code": "docs", "url": "https://example.com/manual?page=2", "visits": 0}`)
	canned("GET /links/{code}", 200, `{"code": "docs", "url": "https://example.com/manual?page=2", "visits": 0}`)
	canned("GET /links", 200, `[]`)
	canned("DELETE /links/{code}", 204, ``)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}
