package e2e

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

// declarations are the packages that describe the keys and the rules, and their top-level names as package.name.
type declarations struct {
	t      *testing.T
	byName map[string]declaration
}

type declaration struct {
	pkg, doc string
	value    ast.Expr // nil for a package or a function
	comments ast.CommentMap
}

func readDeclarations(t *testing.T) declarations {
	d := declarations{t: t, byName: map[string]declaration{}}
	files := gotoken.NewFileSet()
	for _, dir := range []string{"internal/config", "internal/crawl", "internal/finding", "rules", "rules/*"} {
		for _, path := range testkit.Must(filepath.Glob("../" + dir + "/*.go")) {
			if !strings.HasSuffix(path, "_test.go") {
				file := testkit.Must(parser.ParseFile(files, path, nil, parser.ParseComments|parser.SkipObjectResolution))
				d.add(file, ast.NewCommentMap(files, file, file.Comments))
			}
		}
	}
	return d
}

func (d declarations) add(file *ast.File, comments ast.CommentMap) {
	pkg := file.Name.Name
	if file.Doc != nil {
		d.byName[pkg] = declaration{pkg: pkg, doc: file.Doc.Text()}
	}
	for _, declared := range file.Decls {
		switch declared := declared.(type) {
		case *ast.FuncDecl:
			if declared.Recv == nil {
				d.byName[qualified(pkg, declared.Name)] = declaration{pkg: pkg, doc: declared.Doc.Text()}
			}
		case *ast.GenDecl:
			for _, spec := range declared.Specs {
				values, hasValues := spec.(*ast.ValueSpec)
				for i := 0; hasValues && i < len(values.Values); i++ {
					d.byName[qualified(pkg, values.Names[i])] = declaration{pkg, declared.Doc.Text(), values.Values[i], comments}
				}
			}
		}
	}
}

func (d declarations) named(name string) declaration {
	found, exists := d.byName[name]
	if !exists {
		d.t.Fatalf("the reference needs %s, which is not declared", name)
	}
	return found
}

// described is a name and what a comment says of it.
type described struct{ name, comment string }

// listIn reads the lines "- name: text" of a declaration's comment.
func (d declarations) listIn(name string) (list []described) {
	for _, item := range regexp.MustCompile(`(?m)^ +- (\w+): (.+)$`).FindAllStringSubmatch(d.named(name).doc, -1) {
		list = append(list, described{item[1], item[2]})
	}
	return list
}

// keysIn reads the keys that a declaration spells out, each with the comment above it.
func (d declarations) keysIn(name string) (list []described) {
	declared := d.named(name)
	if declared.value == nil {
		return d.listIn(name)
	}
	for node := range ast.Preorder(declared.value) {
		table, isLiteral := node.(*ast.CompositeLit)
		if !isLiteral || table.Type == nil || !strings.HasPrefix(types.ExprString(table.Type), "keys[") {
			continue
		}
		for _, element := range table.Elts {
			key := described{name: literal(element.(*ast.KeyValueExpr).Key)}
			for _, comment := range declared.comments[element] {
				key.comment += comment.Text()
			}
			key.comment = strings.Join(strings.Fields(key.comment), " ")
			list = append(list, key)
		}
	}
	return list
}

// criticalRules lists the rules that are declared with that severity.
func (d declarations) criticalRules() (names []string) {
	for _, declared := range d.byName {
		rule, isLiteral := declared.value.(*ast.CompositeLit)
		if !isLiteral || qualified(declared.pkg, rule.Type) != "rules.rule" {
			continue
		}
		fields := map[string]ast.Expr{}
		for _, element := range rule.Elts {
			field := element.(*ast.KeyValueExpr)
			fields[types.ExprString(field.Key)] = field.Value
		}
		if qualified(declared.pkg, fields["severity"]) == "finding.Critical" {
			names = append(names, d.evaluate(declared.pkg, fields["name"]).(string))
		}
	}
	return names
}

var constantLink = regexp.MustCompile(`\[(\w+\.\w+)\]`)

// expand puts each constant's value, as the config would spell it, in place of its [package.name].
func (d declarations) expand(comment string) string {
	return constantLink.ReplaceAllStringFunc(comment, func(link string) string {
		declared := d.named(strings.Trim(link, "[]"))
		switch value := d.evaluate(declared.pkg, declared.value).(type) {
		case time.Duration:
			return asCode(strconv.Quote(text.Span(value)))
		case int64:
			return asCode(strconv.FormatInt(value, 10))
		case string:
			return asCode(strconv.Quote(value))
		default:
			return asCode(value.([]string)...)
		}
	})
}

var timeUnits = map[string]time.Duration{"time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour}

// evaluate knows whole numbers, durations, texts and lists of texts.
func (d declarations) evaluate(pkg string, expression ast.Expr) any {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if e.Kind == gotoken.STRING {
			return literal(e)
		}
		return testkit.Must(strconv.ParseInt(e.Value, 0, 64))
	case *ast.CompositeLit:
		var texts []string
		for _, element := range e.Elts {
			texts = append(texts, d.evaluate(pkg, element).(string))
		}
		return texts
	case *ast.BinaryExpr:
		times, isNumber := d.evaluate(pkg, e.X).(int64)
		unit, isDuration := d.evaluate(pkg, e.Y).(time.Duration)
		if e.Op != gotoken.MUL || !isNumber || !isDuration {
			d.t.Fatalf("the reference cannot work out %s", types.ExprString(e))
		}
		return time.Duration(times) * unit
	}
	name := qualified(pkg, expression)
	if unit, isUnit := timeUnits[name]; isUnit {
		return unit
	}
	declared := d.named(name)
	return d.evaluate(declared.pkg, declared.value)
}

func asCode(names ...string) string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = "`" + name + "`"
	}
	return strings.Join(names, ", ")
}
