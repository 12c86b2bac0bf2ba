package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// keptByTPipe is the number of M_MTE1 ids that a TPipe takes and sets, on the cube of chips with Fixpipe.
const keptByTPipe = 3

func (p *TPipe) ownFlags() int {
	if c := p.k.Chip(); c.Fixpipe && p.k.IsAIC() {
		return min(keptByTPipe, c.EventIDs)
	}
	return 0
}

func (p *TPipe) setOwnFlags() {
	p.holdOwnIDs()
	for id := range p.ownFlags() {
		p.k.core.SetFlag(M_MTE1.src(), M_MTE1.dst(), id, "TPipe", p.at)
	}
}

// holdOwnIDs keeps the ids of the pipe's own flags from being handed out.
func (p *TPipe) holdOwnIDs() {
	for id := range p.ownFlags() {
		if h := &p.holdersOf(M_MTE1)[id]; h.at == nil {
			*h = holder{"TPipe itself", p.at}
		}
	}
}

func (p *TPipe) awaitOwnFlags(at *diag.Site) {
	for id := range p.ownFlags() {
		p.k.core.WaitFlag(M_MTE1.src(), M_MTE1.dst(), id, "~TPipe", at)
	}
}

type holder struct {
	name string
	at   *diag.Site
}

// FetchEventID returns the lowest free id of an event without taking it, for a set that is waited for at once.
func (p *TPipe) FetchEventID(event HardEvent) int { return p.freeID(event, "FetchEventID") }

// AllocEventID takes the lowest free id of an event.
func (p *TPipe) AllocEventID(event HardEvent) int {
	return p.takeID(event, "AllocEventID", p.k.core.Here())
}

// ReleaseEventID gives back an id from AllocEventID.
func (p *TPipe) ReleaseEventID(event HardEvent, id int) {
	if holders := p.holdersOf(event); id < 0 || id >= len(holders) || holders[id].at == nil {
		p.k.fail(diag.Parameter, "", "%s id %d is not taken", event, id)
	}
	p.releaseID(event, id)
}

func (p *TPipe) holdersOf(event HardEvent) []holder {
	holders := &p.holders[int(event)%len(p.holders)]
	if *holders == nil {
		*holders = make([]holder, p.k.Chip().EventIDs)
	}
	return *holders
}

func (p *TPipe) freeID(event HardEvent, user string) int {
	holders := p.holdersOf(event)
	for id := range holders {
		if holders[id].at == nil {
			return id
		}
	}
	f := diag.Finding{Kind: diag.EventExhausted, Site: p.k.core.Here(),
		Message: fmt.Sprintf("%q is one more live user of %s than there are ids: the limit is %d", user, event, len(holders)),
		Remedy:  "use fewer buffers at this position: put several tensors in one, at offsets"}
	for id, h := range holders {
		f.Related = append(f.Related, diag.Related{Message: fmt.Sprintf("id %d is held by %s", id, h.name), Site: h.at})
	}
	p.k.core.Fail(f)
	return 0
}

func (p *TPipe) takeID(event HardEvent, name string, at *diag.Site) int {
	id := p.freeID(event, name)
	p.holders[int(event)%len(p.holders)][id] = holder{name, at}
	return id
}

func (p *TPipe) releaseID(event HardEvent, id int) { p.holdersOf(event)[id].at = nil }
