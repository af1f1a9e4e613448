package feed

import (
	"encoding/xml"
	"errors"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/profile"
)

// xmlOutliner draws XML as JSON would be: an element is an object, and its children of one name are a list.
type xmlOutliner struct {
	*xmlTokens
	feedKey string
}

func outlineXML(d *document, names *xmlNames) (*outline.Node, error) {
	root := &outline.Node{}
	err := withXMLTokens(d, func(tokens *xmlTokens) error {
		tokens.onElement = names.note
		return tokens.children(func(element xml.StartElement) error {
			root.Key, names.ofRoot = element.Name.Local, element.Name.Space
			_, err := xmlOutliner{xmlTokens: tokens, feedKey: d.options.Key}.draw(root, element, outline.MaxNodes)
			if err == nil && root.Size > 0 {
				err = errEnough // a further root is another append of the same
			}
			return err
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	root.Kind, root.Lone = profile.Object, false
	return root, err
}

// draw fills in a node from an element that has just begun, and returns how much of its budget of nodes is left.
func (o xmlOutliner) draw(n *outline.Node, element xml.StartElement, budget int) (left int, err error) {
	const plenty = 1000 // of Scrapy's items, to spare a second reading of a large file
	name, isRoot := element.Name.Local, o.depth == 1
	n.Kind, n.Element = profile.Object, true
	err = o.children(func(child xml.StartElement) error {
		list := o.listFor(n, child.Name.Local, budget)
		if list == nil {
			return o.skip()
		}
		list.Size++
		if isRoot && list.Size == plenty && n.Size == 1 && name == scrapyRoot && list.Key == "item" {
			return errEnough
		}
		if len(list.Entries) >= outline.SampleSize || budget <= 0 {
			return o.skip()
		}
		entry := &outline.Node{}
		list.Entries = append(list.Entries, entry)
		share := budget / 2
		unspent, err := o.draw(entry, child, share)
		budget -= 1 + share - unspent
		return err
	})
	if n.Size == 0 && (len(o.content()) > 0 || len(element.Attr) == 0) {
		n.SetPlain(profile.Text, o.content())
		if n.Text == "" {
			n.Kind = profile.Null
		}
		return budget, err
	}
	unlistLoneChildren(n, name)
	return budget - o.addAttributes(n, element, budget), err
}

// listFor returns the list of an element's children of one name, or nil if the outline has no room for it.
func (o xmlOutliner) listFor(n *outline.Node, name string, budget int) *outline.Node {
	list := n.Member(name)
	if list != nil {
		return list
	}
	n.Size++
	if budget <= 0 || !n.WantsMember(name, o.feedKey) {
		return nil
	}
	list = &outline.Node{Key: name, Kind: profile.List}
	n.Entries = append(n.Entries, list)
	return list
}

func unlistLoneChildren(n *outline.Node, name string) {
	for i, list := range n.Entries {
		if list.Size == 1 && len(list.Entries) == 1 && !outline.IsListElement(list.Key, name) {
			child := list.Entries[0]
			child.Key, child.Lone = list.Key, child.Kind == profile.Object
			n.Entries[i] = child
		}
	}
}

func (o xmlOutliner) addAttributes(n *outline.Node, element xml.StartElement, budget int) (added int) {
	for _, attribute := range ownAttributes(element) {
		if added < budget && n.WantsMember(attribute.Name.Local, o.feedKey) {
			member := &outline.Node{Key: attribute.Name.Local, Attribute: true}
			member.SetPlain(profile.Text, []byte(attribute.Value))
			n.Entries = append(n.Entries, member)
			added++
		}
		n.Size++
	}
	return added
}
