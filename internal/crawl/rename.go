package crawl

import (
	"maps"
	"slices"
)

// RenameFields leaves out those whose new name is empty. It changes no copy of the run.
func (r *Run) RenameFields(rename func(field string) string) {
	r.Nulls, r.Examples = renamed(r.Nulls, rename), renamed(r.Examples, rename)
	if r.Profile != nil {
		r.Profile = r.Profile.renamed(rename)
	}
}

func (p *Profile) renamed(rename func(field string) string) *Profile {
	clone := *p
	clone.Repeats.Key, clone.Samples = eachRenamed(p.Repeats.Key, rename), nil
	for _, s := range p.Samples {
		s.Key, s.Columns = eachRenamed(s.Key, rename), renamed(s.Columns, rename)
		if !slices.Contains(s.Key, "") {
			clone.Samples = append(clone.Samples, s)
		}
	}
	byName := make(map[string]FieldProfile, len(p.Fields))
	for _, f := range p.Fields {
		byName[f.Name] = f
	}
	byName = renamed(byName, rename)
	clone.Fields = make([]FieldProfile, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		f := byName[name]
		f.Name, f.Equal, f.Faults = name, renamed(f.Equal, rename), nil
		for _, fault := range byName[name].Faults {
			fault.By = rename(fault.By)
			if fault.By != "" {
				f.Faults = append(f.Faults, fault)
			}
		}
		clone.Fields = append(clone.Fields, f)
	}
	return &clone
}

func eachRenamed(names []string, rename func(string) string) (result []string) {
	for _, name := range names {
		result = append(result, rename(name))
	}
	return result
}

// renamed keeps the last in order of two names that become one.
func renamed[V any](byName map[string]V, rename func(string) string) map[string]V {
	if byName == nil {
		return nil
	}
	result := make(map[string]V, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		result[rename(name)] = byName[name]
	}
	delete(result, "")
	return result
}
