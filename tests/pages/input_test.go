package pages

import "math"

// The keys that have no letter, as WebDriver names them.
const (
	tabKey, enter, escape = "\ue004", "\ue007", "\ue00c"
	pageUp, pageDown      = "\ue00e", "\ue00f"
	up, down              = "\ue013", "\ue015"
	control               = "\ue009"
)

type point struct{ X, Y float64 }

// act plays the actions of some devices side by side, and waits until the page has painted the result.
func (b *tab) act(devices ...object) {
	b.t.Helper()
	b.call("input.performActions", object{"actions": devices})
	b.settle()
}

func keyboard(actions ...object) object {
	return object{"type": "key", "id": "keyboard", "actions": actions}
}

func mouse(actions ...object) object {
	return object{"type": "pointer", "id": "mouse", "actions": actions}
}

func finger(name string, actions ...object) object {
	return object{"type": "pointer", "id": name, "parameters": object{"pointerType": "touch"}, "actions": actions}
}

func moveTo(p point) object {
	return object{"type": "pointerMove", "x": math.Round(p.X), "y": math.Round(p.Y)}
}

func button(action string) object { return object{"type": "pointer" + action, "button": 0} }

func (b *tab) press(keys string) {
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	b.act(keyboard(actions...))
}

// click clicks the first element that matches, in the middle of the window, where the header cannot cover it.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.scrollTo(selector)
	b.clickAt(b.middleOf(selector), 1)
}

func (b *tab) middleOf(selector string) point {
	at := b.box(selector)
	return point{(at.Left + at.Right) / 2, (at.Top + at.Bottom) / 2}
}

func (b *tab) clickAt(p point, times int) {
	actions := []object{moveTo(p)}
	for range times {
		actions = append(actions, button("Down"), button("Up"))
	}
	b.act(mouse(actions...))
	b.call("input.releaseActions", object{}) // or the next click might count as one more of these
}

func (b *tab) drag(from, to point) {
	b.act(mouse(moveTo(from), button("Down"), moveTo(to), button("Up")))
}

func (b *tab) wheelWithControl(p point, pixels int) {
	pause := object{"type": "pause"}
	scroll := object{"type": "scroll", "x": math.Round(p.X), "y": math.Round(p.Y), "deltaX": 0, "deltaY": pixels}
	b.act(keyboard(object{"type": "keyDown", "value": control}, pause, object{"type": "keyUp", "value": control}),
		object{"type": "wheel", "id": "wheel", "actions": []object{pause, scroll}})
}

// pinch moves two fingers, on either side of a point, from one distance to another.
func (b *tab) pinch(middle point, from, to float64) {
	side := func(name string, sign float64) object {
		at := func(distance float64) object { return moveTo(point{middle.X + sign*distance/2, middle.Y}) }
		return finger(name, at(from), button("Down"), at((from+to)/2), at(to), button("Up"))
	}
	b.act(side("thumb", -1), side("forefinger", 1))
}
