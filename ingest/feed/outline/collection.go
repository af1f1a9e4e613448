package outline

import (
	"slices"

	"crawlwatch/internal/profile"
)

const (
	// manyGroups is how many lists of like records are taken for groups of one collection, not for rivals.
	manyGroups = 5
	// manyKeys is more plain values of one kind than a record has fields.
	manyKeys = 50
)

// asCollection recognises a value that is nothing but items: a list, a table stored by columns, or a keyed object.
func asCollection(n *Node) (Place, bool) {
	if n.isList() {
		return unwrap(Place{Layout: Entries, Sample: n}, n.Entries), true
	}
	if !n.isObject() {
		return Place{}, false
	}
	if !n.Element && isColumns(n) {
		return Place{Layout: Columns, Sample: n.Entries[0]}, true
	}
	members, except := splitMembers(n)
	sample := &Node{Kind: profile.List, Size: n.Size - len(except), Entries: members}
	place := Place{Path: []Step{{Any: true, Except: except}}, Layout: Each, Sample: sample}
	switch {
	case isGroups(members):
		place.Layout = Entries
		return place, true
	case isKeyed(members):
		return unwrap(place, members), true
	}
	return Place{}, false
}

// splitMembers sets an object's metadata apart from its possible items. An item's key may be any word, even "status".
func splitMembers(n *Node) (members []*Node, except []string) {
	content := n.content()
	structured := most(content, func(member *Node) bool { return !member.isPlain() || member.isNull() })
	for _, member := range n.Entries {
		likeTheRest := member.isObject() && len(content) > 1 && content[0].isObject() && member.isLike(content[0])
		if member.Attribute || member.isMetadata() && !likeTheRest || structured && member.isPlain() {
			except = append(except, member.Key)
		} else {
			members = append(members, member)
		}
	}
	return members, except
}

func hasIDKey(n *Node) bool { return isID(n.Key) }

// isGroups recognises lists of records under dates, or under many categories.
func isGroups(members []*Node) bool {
	filled := only(members, func(member *Node) bool { return len(member.Entries) > 0 })
	ofObjects := func(list *Node) bool { return list.Entries[0].isObject() }
	if !all(members, (*Node).isList) || len(filled) == 0 || !all(filled, ofObjects) {
		return false
	}
	alike := all(filled, func(list *Node) bool { return list.Entries[0].isLike(filled[0].Entries[0]) })
	return alike && (len(members) >= manyGroups || most(members, hasIDKey))
}

// isKeyed recognises items that are kept under their ids or names.
func isKeyed(members []*Node) bool {
	if len(members) == 0 {
		return false
	}
	first := members[0]
	sameKind := most(members, func(member *Node) bool { return member.Kind == first.Kind })
	keysAreData := most(members, hasIDKey) || len(members) >= manyKeys
	if !first.isObject() {
		named := slices.ContainsFunc(members, func(member *Node) bool { return isIdentity(member.Key) })
		return keysAreData && !named && (sameKind || all(members, (*Node).isPlain) && len(members) < manyKeys)
	}
	alike := most(members, func(member *Node) bool { return member.isObject() && member.isLike(first) })
	return sameKind && (keysAreData || alike && len(members) > 1 && first.Size > 0)
}

// isColumns recognises {"name":["a","b"],"price":[1,2]}, and pandas' default {"name":{"0":"a"},"price":{"0":1}}.
func isColumns(n *Node) bool {
	columns := n.Entries
	if len(columns) == 0 || (len(columns) < n.Size || most(columns, hasIDKey)) && !isFromPandas(n) {
		return false
	}
	first := columns[0]
	sameShape := func(column *Node) bool { return column.Kind == first.Kind && column.Size == first.Size }
	if first.isPlain() || len(first.Entries) == 0 || !all(columns, sameShape) {
		return false
	}
	plain := only(columns, func(column *Node) bool { return !column.holdsRecords() })
	if 2*len(plain) <= len(columns) {
		return false
	}
	if first.isList() {
		isOrdinary := func(list *Node) bool { return roleOf(list.Key) <= ordinary }
		// The lists of an envelope may be of one length by chance.
		ofEnvelope := func(list *Node) bool {
			role := roleOf(list.Key)
			return role == failure || list.holdsRecords() && (role == usual || !slices.ContainsFunc(plain, isOrdinary))
		}
		return len(columns) > 1 && !slices.ContainsFunc(columns, ofEnvelope)
	}
	if !all(columns, first.isLike) {
		return false
	}
	named := func(n *Node) bool { return isIdentity(n.Key) }
	byKeys := most(first.Entries, hasIDKey) && (len(columns) > 1 || first.Entries[0].Key == "0")
	byNames := slices.ContainsFunc(columns, named) && !slices.ContainsFunc(first.Entries, named)
	return byKeys && len(columns) < manyKeys || byNames || first.Entries[0].Key == "0" && first.Size > 1
}

// isFromPandas recognises rows that are numbered from 0, under columns that are not.
func isFromPandas(table *Node) bool {
	countsFromZero := func(n *Node) bool { return n.Size > 1 && n.Member("0") != nil && n.Member("1") != nil }
	return countsFromZero(table.Entries[0]) && !countsFromZero(table)
}

// unwrap goes one level further if each of a collection's entries is only an envelope, as pages of results are.
func unwrap(place Place, entries []*Node) Place {
	var inner *Node
	for _, entry := range entries {
		content := entry.content()
		if !entry.isObject() || len(content) > 1 {
			return place
		}
		if len(content) == 0 { // a page that failed
			continue
		}
		list := content[0]
		ofRecords := list.isList() && (list.Size == 0 || list.holdsRecords()) || list.isNull()
		if !ofRecords || roleOf(list.Key) != usual || inner != nil && list.Key != inner.Key {
			return place
		}
		if inner == nil || inner.Size == 0 {
			inner = list
		}
	}
	if inner == nil || inner.isNull() && !isPlural(inner.Key) {
		return place
	}
	return Place{Path: append(place.Path, Step{Key: inner.Key}), Layout: Entries, Sample: inner, inPages: true}
}

// namesBeside reads the names of a table's columns from the object that holds its rows.
func namesBeside(holder *Node) (names []string) {
	for _, member := range holder.Entries {
		if !member.isList() || !hasWord(member.Key, columnNames) || len(names) > 0 {
			continue
		}
		for _, column := range member.Entries {
			named := only(column.Entries, func(entry *Node) bool { return isIdentity(entry.Key) || entry.Key == "label" })
			if len(named) > 0 {
				column = named[0]
			}
			names = append(names, column.Text)
		}
	}
	return names
}
