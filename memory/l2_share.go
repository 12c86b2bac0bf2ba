package memory

import "slices"

// A Shared tensor is one that launches know by the same name. One with no name is new.
type Shared struct {
	Name  string
	Bytes int
}

// Share says which tensor each index stands for from now on, so that a launch finds the lines that earlier ones left.
func (l *L2) Share(tensors []Shared) {
	if l.named == nil {
		l.named = map[string][]*page{}
	}
	// A table has room for all its pages, so that it never moves and can serve two indices.
	for _, t := range tensors {
		if more := t.Bytes/(pageLines*LineBytes) + 1 - len(l.named[t.Name]); t.Name != "" && more > 0 {
			l.named[t.Name] = append(l.named[t.Name], make([]*page, more)...)
		}
	}
	l.shared, l.pages = tensors, make([][]*page, len(tensors))
	for i, t := range tensors {
		l.pages[i] = l.named[t.Name]
	}
}

// Clone returns a cache that holds the same lines, and goes its own way.
func (l *L2) Clone() *L2 {
	own := new(*l)
	own.pages, own.named, own.spare = nil, map[string][]*page{}, nil
	for name, pages := range l.named {
		own.named[name] = l.cloneLive(pages)
	}
	for i, pages := range l.pages {
		if i < len(l.shared) && l.shared[i].Name != "" {
			own.pages = append(own.pages, own.named[l.shared[i].Name])
		} else {
			own.pages = append(own.pages, l.cloneLive(pages))
		}
	}
	return own
}

func (l *L2) cloneLive(pages []*page) []*page {
	own := make([]*page, len(pages))
	for i, p := range pages {
		if p != nil && p.newest >= l.oldest {
			own[i] = &page{slices.Clone(p.stamps), p.grain, p.newest}
		}
	}
	return own
}
