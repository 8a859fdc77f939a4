package main

import (
	"log"
	"net/http"
	"os"
)

func main() {
	app, err := newApp(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), app))
}
