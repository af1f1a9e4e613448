package profile

// Kind is the type of a value, as far as its format tells. Every cell of a CSV file is Text, and so is a time.
type Kind uint8

// The kinds of value. Only the first two come with their text.
const (
	Text Kind = iota
	Number
	True
	False
	List
	Object
	Null
)

func (k Kind) hasText() bool { return k <= Number }
func (k Kind) isPlain() bool { return k <= False }

// BoolKind is the kind that holds a truth value.
func BoolKind(value bool) Kind {
	if value {
		return True
	}
	return False
}

// kindSet has a bit for each kind.
type kindSet uint8

func (s *kindSet) add(kind Kind) { *s |= 1 << kind }

// names leaves out Null.
func (s kindSet) names() (names []string) {
	for _, named := range []struct {
		name  string
		kinds kindSet
	}{
		{"list", 1 << List}, {"object", 1 << Object}, {"text", 1 << Text}, {"number", 1 << Number},
		{"boolean", 1<<True | 1<<False},
	} {
		if s&named.kinds != 0 {
			names = append(names, named.name)
		}
	}
	return names
}
