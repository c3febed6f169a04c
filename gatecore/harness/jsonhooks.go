package harness

import (
	"cmp"
	"slices"

	"example.com/intutic/gatecore/base/canon"

	"example.com/intutic/gatecore/harness/settings"
)

// jsonHooks is a JSON file with a list of handlers for each event. Its fields but key are JSON.
type jsonHooks struct {
	// key holds the events; "" means "hooks".
	key string
	// head is what the top level must also have.
	head string
	// group wraps handlers under "hooks", where the harness has that level.
	group string
	// handler is our entry, but for its command.
	handler string
	// closed joins a handler before a call, to refuse it should the hook crash or time out.
	closed string
}

// allHooksOff is the setting by which Claude Code and Copilot run no hook at all.
const allHooksOff = "disableAllHooks"

// entry is a handler of ours, with the nodes that lead to it from the top.
type entry struct {
	Hook
	trail []settings.Node
}

func (f jsonHooks) entries(d document, doc *settings.JSON) (found []entry) {
	events := doc.Root().Get(cmp.Or(f.key, "hooks"))
	for _, event := range events.Keys() {
		list := events.Get(event)
		visit := func(trail ...settings.Node) {
			if k, ours := d.recognise(event, trail[len(trail)-1].Get("command").Text()); ours {
				found = append(found, entry{k, append([]settings.Node{doc.Root(), events, list}, trail...)})
			}
		}
		for _, item := range list.Items() {
			visit(item)
			for _, handler := range item.Get("hooks").Items() {
				visit(item, item.Get("hooks"), handler)
			}
		}
	}
	return found
}

func (f jsonHooks) hooks(d document) (hooks []Hook, err error) {
	doc, err := settings.ParseJSON(d.text)
	if err != nil {
		return nil, err
	}
	for _, e := range f.entries(d, doc) {
		hooks = append(hooks, e.Hook)
	}
	return hooks, nil
}

func (f jsonHooks) switchedOff(d document) bool {
	doc, err := settings.ParseJSON(d.text)
	return err == nil && doc.Root().Get(allHooksOff).Equal(true)
}

func (f jsonHooks) with(d document, hooks []Hook) ([]byte, error) {
	doc, err := settings.ParseJSON(d.text)
	if err != nil {
		return nil, err
	}
	entries := f.entries(d, doc)
	if len(entries)+len(hooks) == 0 {
		return d.text, nil
	}
	// An entry stays where it is: Codex ties its trust in each hook to the hook's place.
	missing := slices.Clone(hooks)
	for _, e := range slices.Backward(entries) {
		if i := slices.IndexFunc(missing, func(k Hook) bool { return k.Event == e.Event }); i >= 0 {
			e.trail[len(e.trail)-1].Set(f.handlerFor(missing[i]))
			missing = slices.Delete(missing, i, i+1)
		} else {
			e.remove()
		}
	}
	if hooks == nil && doc.HoldsOnly(members(f.head)) {
		return nil, nil
	}
	for _, k := range missing {
		if err := f.add(doc.Root(), k); err != nil {
			return nil, err
		}
	}
	return doc.Bytes(), nil
}

// remove takes out the handler, and whatever held nothing else.
func (e entry) remove() {
	for i := len(e.trail) - 1; i > 0; i-- {
		parent := e.trail[i-1]
		parent.Remove(e.trail[i])
		emptiedGroup := i == 4 // what is left of it is a matcher
		if !parent.Empty() && !emptiedGroup {
			return
		}
	}
}

func (f jsonHooks) add(top settings.Node, k Hook) error {
	for _, m := range members(f.head) {
		if !top.Get(m.Key).Exists() {
			top.Add(m.Key, m.Value)
		}
	}
	events, err := top.Object(cmp.Or(f.key, "hooks"))
	if err != nil {
		return err
	}
	list, err := events.List(k.Event)
	if err != nil {
		return err
	}
	item := f.handlerFor(k)
	if f.group != "" {
		item = members(f.group).With("hooks", []any{item})
	}
	list.Append(item)
	return nil
}

func (f jsonHooks) handlerFor(k Hook) canon.Object {
	handler := members(f.handler).With("command", k.Command)
	if k.Phase == Pre {
		handler = append(handler, members(f.closed)...)
	}
	return handler
}

// members reads an object from the table; "" has none.
func members(json string) canon.Object {
	v, _ := canon.Parse([]byte(json))
	o, _ := v.(canon.Object)
	return o
}
