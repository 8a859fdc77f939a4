package main

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	_ "modernc.org/sqlite"
)

// A removed paste keeps its row, with no body, so that it can answer 410.
const schema = `CREATE TABLE IF NOT EXISTS pastes (
	id TEXT PRIMARY KEY, token TEXT NOT NULL, once INTEGER NOT NULL, type TEXT NOT NULL, body BLOB)`

const maxBytes = 65536

// Held from reading a paste to changing it, so that only one reader gets a paste that is read once.
var oneAtATime sync.Mutex

type paste struct {
	id, token, mediaType string
	once                 bool
	body                 []byte
}

type app struct{ db *sql.DB }

func newApp(path string) (http.Handler, error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	// SQLite has one writer at a time, so requests queue here rather than fail as busy.
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(schema); err != nil {
		return nil, err
	}
	a := app{db}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /pastes", a.create)
	mux.HandleFunc("GET /pastes/{id}", a.withPaste(a.read))
	mux.HandleFunc("PUT /pastes/{id}", a.withPaste(a.replace))
	mux.HandleFunc("DELETE /pastes/{id}", a.withPaste(a.remove))
	return mux, nil
}

func (a app) create(w http.ResponseWriter, r *http.Request) {
	body, mediaType, ok := readText(w, r)
	id, token, once := secret(), secret(), r.URL.Query().Get("once") == "1"
	if ok && a.write(w, `INSERT INTO pastes VALUES (?, ?, ?, ?, ?)`, id, token, once, mediaType, body) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/pastes/"+id)
		w.WriteHeader(201)
		fmt.Fprintf(w, `{"id": %q, "token": %q}`, id, token)
	}
}

func (a app) withPaste(handle func(http.ResponseWriter, *http.Request, paste)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		p := paste{id: r.PathValue("id")}
		err := a.db.QueryRow(`SELECT token, once, type, body FROM pastes WHERE id = ?`, p.id).
			Scan(&p.token, &p.once, &p.mediaType, &p.body)
		changes := r.Method == "PUT" || r.Method == "DELETE"
		given := r.Header.Get("Authorization")
		switch {
		case errors.Is(err, sql.ErrNoRows):
			http.Error(w, "no such paste", 404)
		case err != nil:
			http.Error(w, err.Error(), 500)
		case p.body == nil:
			http.Error(w, "the paste was removed", 410)
		case changes && given == "":
			http.Error(w, "send the paste's token", 401)
		case changes && subtle.ConstantTimeCompare([]byte(given), []byte("Bearer "+p.token)) == 0:
			http.Error(w, "wrong token", 403)
		default:
			handle(w, r, p)
		}
	}
}

func (a app) read(w http.ResponseWriter, r *http.Request, p paste) {
	if p.once && !a.erase(w, p) {
		return
	}
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256(p.body))
	w.Header().Set("ETag", tag)
	if r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(304)
		return
	}
	w.Header().Set("Content-Type", p.mediaType)
	w.Write(p.body)
}

func (a app) replace(w http.ResponseWriter, r *http.Request, p paste) {
	body, mediaType, ok := readText(w, r)
	if ok && a.write(w, `UPDATE pastes SET type = ?, body = ? WHERE id = ?`, mediaType, body, p.id) {
		w.WriteHeader(204)
	}
}

func (a app) remove(w http.ResponseWriter, r *http.Request, p paste) {
	if a.erase(w, p) {
		w.WriteHeader(204)
	}
}

func (a app) erase(w http.ResponseWriter, p paste) bool {
	return a.write(w, `UPDATE pastes SET body = NULL WHERE id = ?`, p.id)
}

func (a app) write(w http.ResponseWriter, query string, values ...any) bool {
	_, err := a.db.Exec(query, values...)
	if err != nil {
		http.Error(w, err.Error(), 500)
	}
	return err == nil
}

func readText(w http.ResponseWriter, r *http.Request) (body []byte, mediaType string, ok bool) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBytes+1))
	if mediaType = r.Header.Get("Content-Type"); mediaType == "" {
		mediaType = "text/plain"
	}
	switch {
	case err != nil || len(body) == 0:
		http.Error(w, "send some text", 400)
	case len(body) > maxBytes:
		http.Error(w, "the text is too long", 413)
	default:
		ok = true
	}
	return body, mediaType, ok
}

func secret() string {
	random := make([]byte, 16)
	rand.Read(random)
	return hex.EncodeToString(random)
}
