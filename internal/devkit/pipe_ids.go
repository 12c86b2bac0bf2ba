package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// IDsKeptByPipe is the number of M_MTE1 ids that a pipe takes and sets, on the cube of chips with Fixpipe.
const IDsKeptByPipe = 3

// A holder is who has taken an event id, and where. That of a free id has no site.
type holder struct {
	name string
	at   *diag.Site
}

func (p *Pipe) ownFlags() int {
	c := p.core.Chip()
	if c.Fixpipe && p.core.IsAIC() {
		return min(IDsKeptByPipe, c.EventIDs)
	}
	return 0
}

func (p *Pipe) setOwnFlags() {
	p.HoldOwnIDs()
	for id := range p.ownFlags() {
		p.core.machine.SetFlag(isa.M, isa.MTE1, id, "TPipe", p.madeAt)
	}
}

func (p *Pipe) awaitOwnFlags(at *diag.Site) {
	for id := range p.ownFlags() {
		p.core.machine.WaitFlag(isa.M, isa.MTE1, id, "~TPipe", at)
	}
}

// HoldOwnIDs keeps the ids of the pipe's own flags from being handed out. [Pipe.Reset] gives them back, though the
// flags stay set.
func (p *Pipe) HoldOwnIDs() {
	for id := range p.ownFlags() {
		holders := p.holdersOf(M_MTE1)
		if holders[id].at == nil {
			holders[id] = holder{"TPipe itself", p.madeAt}
		}
	}
}

// FetchEventID returns the lowest free id of an event without taking it.
func (p *Pipe) FetchEventID(event Event) int { return p.lowestFreeID(event, "FetchEventID") }

// AllocEventID takes the lowest free id of an event.
func (p *Pipe) AllocEventID(event Event) int { return p.TakeID(event, "AllocEventID", p.core.Here()) }

// ReleaseEventID gives back an id that was taken.
func (p *Pipe) ReleaseEventID(event Event, id int) {
	holders := p.holdersOf(event)
	if id < 0 || id >= len(holders) || holders[id].at == nil {
		p.core.Fail(diag.Parameter, "", "%s id %d is not taken", event, id)
	}
	p.releaseID(event, id)
}

// TakeID is AllocEventID for a user whom a finding can name when the ids run out.
func (p *Pipe) TakeID(event Event, user string, at *diag.Site) int {
	id := p.lowestFreeID(event, user)
	p.holders[event%numEvents][id] = holder{user, at}
	return id
}

func (p *Pipe) releaseID(event Event, id int) { p.holdersOf(event)[id].at = nil }

func (p *Pipe) holdersOf(event Event) []holder {
	holders := &p.holders[event%numEvents]
	if *holders == nil {
		*holders = make([]holder, p.core.Chip().EventIDs)
	}
	return *holders
}

func (p *Pipe) lowestFreeID(event Event, user string) int {
	holders := p.holdersOf(event)
	for id := range holders {
		if holders[id].at == nil {
			return id
		}
	}
	p.failOutOfIDs(event, user)
	return 0
}

func (p *Pipe) failOutOfIDs(event Event, user string) {
	holders := p.holdersOf(event)
	finding := diag.Finding{
		Kind: diag.EventExhausted,
		Site: p.core.Here(),
		Message: fmt.Sprintf("%q is one more live user of %s than there are ids: the limit is %d",
			user, event, len(holders)),
		Remedy: "use fewer buffers at this position: put several tensors in one, at offsets",
	}
	for id, holder := range holders {
		message := fmt.Sprintf("id %d is held by %s", id, holder.name)
		finding.Related = append(finding.Related, diag.Related{Message: message, Site: holder.at})
	}
	p.core.machine.Fail(finding)
}
