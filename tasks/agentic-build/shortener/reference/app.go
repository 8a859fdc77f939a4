package main

import (
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"

	_ "modernc.org/sqlite"
)

const schema = `CREATE TABLE IF NOT EXISTS links (
	id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, url TEXT NOT NULL, visits INTEGER NOT NULL DEFAULT 0)`

var codeRule = regexp.MustCompile(`^[\w-]{3,32}$`)

type link struct {
	Code   string `json:"code"`
	URL    string `json:"url"`
	Visits int    `json:"visits"`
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
	mux.HandleFunc("POST /links", a.create)
	mux.HandleFunc("GET /links", a.list)
	mux.HandleFunc("GET /links/{code}", a.show)
	mux.HandleFunc("DELETE /links/{code}", a.remove)
	mux.HandleFunc("GET /r/{code}", a.visit)
	return mux, nil
}

func (a app) create(w http.ResponseWriter, r *http.Request) {
	random := make([]byte, 8)
	rand.Read(random)
	l := link{Code: hex.EncodeToString(random)}
	if json.NewDecoder(r.Body).Decode(&l) != nil || !codeRule.MatchString(l.Code) {
		refuse(w, 400, "send JSON, with a code of 3 to 32 letters, digits, - or _")
		return
	}
	if u, err := url.Parse(l.URL); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		refuse(w, 400, "url must be an http or https address")
		return
	}
	err := a.db.QueryRow(`INSERT OR IGNORE INTO links (code, url) VALUES (?, ?) RETURNING visits`, l.Code, l.URL).Scan(&l.Visits)
	if !failed(w, err, 409, "that code is taken") {
		reply(w, 201, l)
	}
}

func (a app) list(w http.ResponseWriter, r *http.Request) {
	rows, err := a.db.Query(`SELECT code, url, visits FROM links ORDER BY visits DESC, id`)
	if failed(w, err, 500, "") {
		return
	}
	defer rows.Close()
	links := []link{}
	for rows.Next() {
		var l link
		if failed(w, rows.Scan(&l.Code, &l.URL, &l.Visits), 500, "") {
			return
		}
		links = append(links, l)
	}
	reply(w, 200, links)
}

// one runs a query that gives the url and visits of the link in the path.
func (a app) one(w http.ResponseWriter, r *http.Request, query string) (link, bool) {
	l := link{Code: r.PathValue("code")}
	err := a.db.QueryRow(query, l.Code).Scan(&l.URL, &l.Visits)
	return l, !failed(w, err, 404, "no such link")
}

func (a app) show(w http.ResponseWriter, r *http.Request) {
	if l, ok := a.one(w, r, `SELECT url, visits FROM links WHERE code = ?`); ok {
		reply(w, 200, l)
	}
}

func (a app) remove(w http.ResponseWriter, r *http.Request) {
	if _, ok := a.one(w, r, `DELETE FROM links WHERE code = ? RETURNING url, visits`); ok {
		w.WriteHeader(204)
	}
}

func (a app) visit(w http.ResponseWriter, r *http.Request) {
	if l, ok := a.one(w, r, `UPDATE links SET visits = visits + 1 WHERE code = ? RETURNING url, visits`); ok {
		http.Redirect(w, r, l.URL, 302)
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}

// failed answers for a query's error. A query that found or changed no row gets the given status.
func failed(w http.ResponseWriter, err error, status int, message string) bool {
	if errors.Is(err, sql.ErrNoRows) {
		refuse(w, status, message)
	} else if err != nil {
		refuse(w, 500, err.Error())
	}
	return err != nil
}
