package memory

import "slices"

// Share says which tensor each index stands for from now on, so that a launch finds the lines that earlier ones left.
// An index with no name, or with that of an earlier index, stands for a tensor that is new.
func (l *L2) Share(names []string) {
	if l.parked == nil {
		l.parked = map[string][]*page{}
	}
	for i, name := range slices.Backward(l.names) {
		l.parked[name] = l.pages[i]
	}
	l.names, l.pages = names, make([][]*page, len(names))
	for i, name := range names {
		if name != "" {
			l.pages[i] = l.parked[name]
		}
		delete(l.parked, name)
	}
}

// Clone returns a cache that holds the same lines, and goes its own way.
func (l *L2) Clone() *L2 {
	own := new(*l)
	own.pages, own.parked, own.spare = nil, map[string][]*page{}, nil
	for _, pages := range l.pages {
		own.pages = append(own.pages, l.cloneLive(pages))
	}
	for name, pages := range l.parked {
		own.parked[name] = l.cloneLive(pages)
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
