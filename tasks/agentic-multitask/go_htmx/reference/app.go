package main

import (
	"database/sql"
	"errors"
	"net/http"
	"strings"

	_ "modernc.org/sqlite"
)

const schema = `CREATE TABLE IF NOT EXISTS todos (
	id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, done INTEGER NOT NULL DEFAULT 0)`

type todo struct {
	ID    int
	Title string
	Done  bool
}

type page struct {
	Todos        []todo
	Query, Error string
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
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		a.show(w, r, 200, "list", page{Query: r.FormValue("q")})
	})
	mux.HandleFunc("POST /todos", a.add)
	mux.HandleFunc("POST /todos/{id}/toggle", func(w http.ResponseWriter, r *http.Request) {
		a.change(w, r, "item", `UPDATE todos SET done = NOT done WHERE id = ? RETURNING *`, r.PathValue("id"))
	})
	mux.HandleFunc("DELETE /todos/{id}", func(w http.ResponseWriter, r *http.Request) {
		a.change(w, r, "nothing", `DELETE FROM todos WHERE id = ? RETURNING *`, r.PathValue("id"))
	})
	return mux, nil
}

func (a app) add(w http.ResponseWriter, r *http.Request) {
	if title := strings.TrimSpace(r.FormValue("title")); title == "" {
		a.show(w, r, 422, "error", page{Error: "Give the to-do a title."})
	} else {
		a.change(w, r, "item", `INSERT INTO todos (title) VALUES (?) RETURNING *`, title)
	}
}

// show sends the page, or to htmx only that fragment of it.
func (a app) show(w http.ResponseWriter, r *http.Request, status int, fragment string, p page) {
	rows, err := a.db.Query(`SELECT * FROM todos WHERE instr(title, ?) ORDER BY id`, p.Query)
	if err != nil {
		http.Error(w, err.Error(), 500)
		return
	}
	defer rows.Close()
	for rows.Next() {
		var t todo
		if err := rows.Scan(&t.ID, &t.Title, &t.Done); err != nil {
			http.Error(w, err.Error(), 500)
			return
		}
		p.Todos = append(p.Todos, t)
	}
	if !fromHtmx(r) {
		fragment = "page"
	}
	render(w, status, fragment, p)
}

// change runs a statement that returns the to-do that it touched.
func (a app) change(w http.ResponseWriter, r *http.Request, fragment, statement, value string) {
	var t todo
	switch err := a.db.QueryRow(statement, value).Scan(&t.ID, &t.Title, &t.Done); {
	case errors.Is(err, sql.ErrNoRows):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, err.Error(), 500)
	case fromHtmx(r):
		render(w, 200, fragment, t)
	default:
		http.Redirect(w, r, "/", 303)
	}
}

func fromHtmx(r *http.Request) bool {
	return r.Header.Get("HX-Request") == "true"
}
