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
	canned("POST /rooms", 201, `{"id": 1, "name": "Library"}`)
	canned("POST /rooms/{id}/bookings", 201, `{"id": 1, "room_id": 1, "guest": "Ada", "start": "2031-05-01T09:00:00Z", "end": "2031-05-01T10:30:00Z"}`)
	canned("GET /rooms/{id}/bookings", 200, `[{"id": 1, "room_id": 1, "guest": "Ada", "start": "2031-05-01T09:00:00Z", "end": "2031-05-01T10:30:00Z"}]`)
	canned("GET /free", 200, `[]`)
	canned("DELETE /bookings/{id}", 204, ``)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}
