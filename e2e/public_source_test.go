package e2e

import (
	"cmp"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// programSource is what the programs' source says of the names that no output lists.
type programSource struct {
	constants map[string]string   // by package.Name
	aliases   map[string]string   // the constants that only stand for another
	values    map[string][]string // of the constants, by package.Type
	// The arguments that name an environment variable to read: texts, and constants as package.Name.
	readTexts, readConstants []string
}

// environmentReaders are the functions whose last argument is a variable's name. need is the Paperclip channel's.
var environmentReaders = []string{"Getenv", "LookupEnv", "FromEnvironment", "need"}

// readSource reads only the files that are built into the programs.
func readSource(t *testing.T) *programSource {
	const files = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listed, err := exec.Command("go", "list", "-deps", "-f", files, "crawlwatch/cmd/...").Output()
	check(t, err)
	source := &programSource{constants: map[string]string{}, aliases: map[string]string{}}
	source.values = map[string][]string{}
	for _, path := range strings.FieldsFunc(string(listed), func(r rune) bool { return r == '\n' }) {
		file := testkit.Must(parser.ParseFile(gotoken.NewFileSet(), path, nil, parser.SkipObjectResolution))
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				source.noteConstants(file.Name.Name, node)
			case *ast.CallExpr:
				source.noteRead(file.Name.Name, node)
			}
		}
	}
	return source
}

// literal is empty for anything but a quoted text.
func literal(expression ast.Expr) string {
	basic, isLiteral := expression.(*ast.BasicLit)
	if !isLiteral || basic.Kind != gotoken.STRING {
		return ""
	}
	return testkit.Must(strconv.Unquote(basic.Value))
}

// qualified gives a name as package.Name, and is empty for any other expression.
func qualified(pkg string, expression ast.Expr) string {
	switch name := expression.(type) {
	case *ast.Ident:
		return pkg + "." + name.Name
	case *ast.SelectorExpr:
		owner, isName := name.X.(*ast.Ident)
		if isName {
			return owner.Name + "." + name.Sel.Name
		}
	}
	return ""
}

func (p *programSource) noteConstants(pkg string, spec *ast.ValueSpec) {
	for i, expression := range spec.Values {
		value, typeName := literal(expression), qualified(pkg, spec.Type)
		name := qualified(pkg, spec.Names[i])
		p.aliases[name] = qualified(pkg, expression)
		if value != "" {
			p.constants[name] = value
			p.values[typeName] = append(p.values[typeName], value)
		}
	}
}

func (p *programSource) noteRead(pkg string, call *ast.CallExpr) {
	_, function, _ := strings.Cut(qualified(pkg, call.Fun), ".")
	if slices.Contains(environmentReaders, function) && len(call.Args) > 0 {
		name := call.Args[len(call.Args)-1]
		p.readTexts = append(p.readTexts, literal(name))
		p.readConstants = append(p.readConstants, qualified(pkg, name))
	}
}

func (p *programSource) variablesRead() []string {
	names := slices.Clone(p.readTexts)
	for _, constant := range p.readConstants {
		names = append(names, cmp.Or(p.constants[constant], p.constants[p.aliases[constant]]))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
