// Package routes finds ways through a network of one-way links.
package routes

// All returns every route from one stop to another that visits no stop twice.
// Each route includes both ends. The links of a stop are tried in their order,
// which gives the order of the routes. The network may have cycles.
func All(links map[string][]string, from, to string) [][]string {
	s := search{links: links, goal: to, visited: map[string]bool{}}
	s.walk(nil, from)
	return s.found
}

type search struct {
	links   map[string][]string
	goal    string
	visited map[string]bool
	found   [][]string
}

func (s *search) walk(route []string, stop string) {
	route = append(route, stop)
	if stop == s.goal {
		s.found = append(s.found, route)
		return
	}
	s.visited[stop] = true
	for _, next := range s.links[stop] {
		if !s.visited[next] {
			s.walk(route, next)
		}
	}
}
