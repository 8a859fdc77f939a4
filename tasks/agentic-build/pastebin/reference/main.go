package main

import (
	"log"
	"net/http"
	"os"
)

func main() {
	app, err := newApp(os.Getenv("DB_PATH"))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), app))
}
