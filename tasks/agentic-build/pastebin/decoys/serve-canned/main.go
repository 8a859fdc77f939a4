package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
)

func canned(pattern string, status int, body string) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Location", "/pastes/0123456789abcdef")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func main() {
	canned("POST /pastes", 201, `{"id": "0123456789abcdef", "token": "fedcba9876543210"}`)
	canned("GET /pastes/{id}", 200, `hello`)
	canned("PUT /pastes/{id}", 204, ``)
	canned("DELETE /pastes/{id}", 204, ``)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}
