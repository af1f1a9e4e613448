package unitenv

import (
	"os"
	"path/filepath"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

func TestAFileIsReadAsSystemdReadsIt(t *testing.T) {
	for content, want := range map[string][]string{
		"A=1\n\n# B=2\n; C=3\nnonsense\nD=\n":  {"A=1", "D="},
		"  A = two words  \r\nB=2":             {"A=two words", "B=2"},
		"A=smtp://u:pa$SWORD@h/?room=#ops # x": {"A=smtp://u:pa$SWORD@h/?room=#ops # x"},
		"export A=1\n1B=2\nC=3":                {"C=3"},
		`A="a \"b\" \$c \d" ` + "\nB=it's":     {`A=a "b" $c \d`, "B=it's"},
		"A='one\nB=\\two'\nC=3":                {"A=one\nB=\\two", "C=3"},
		"A=one\\\ntwo\\\\\nB=\"x\\\ny\"":       {`A=onetwo\`, "B=xy"},
	} {
		testkit.Equal(t, parse(content), want)
	}
}

func unset(t *testing.T, names ...string) {
	for _, name := range names {
		t.Setenv(name, "")
		testkit.Check(t, os.Unsetenv(name))
	}
}

func TestTheShellOutranksTheFile(t *testing.T) {
	unset(t, "UNIT_A")
	t.Setenv("UNIT_B", "shell")
	dir := t.TempDir()
	testkit.Write(t, dir, "env", "UNIT_A=first\nUNIT_A=last\nUNIT_B=file\n")
	err := Unit{}.Adopt(filepath.Join(dir, "crawlwatch.toml"))
	testkit.Equal(t, []any{err, os.Getenv("UNIT_A"), os.Getenv("UNIT_B")}, []any{nil, "last", "shell"})
}

func TestAFolderNamedEnvIsNoEnvironment(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.Mkdir(filepath.Join(dir, "env"), 0o700))
	err := Unit{}.Adopt(filepath.Join(dir, "crawlwatch.toml"))
	testkit.Check(t, err)
}

func TestTheStateFolderIsTheUnitsWhileItsTimerIsEnabled(t *testing.T) {
	unset(t, config.EnvStateDir)
	links := t.TempDir()
	unit := Unit{ConfigDir: t.TempDir(), StateDir: t.TempDir(), Timer: filepath.Join(links, "timer")}
	stateDirFor := func(configDir string) string {
		testkit.Check(t, unit.Adopt(filepath.Join(configDir, "crawlwatch.toml")))
		return os.Getenv(config.EnvStateDir)
	}
	testkit.Equal(t, stateDirFor(unit.ConfigDir), "")
	testkit.Write(t, links, "timer", "")
	testkit.Equal(t, stateDirFor(t.TempDir()), "")
	testkit.Equal(t, stateDirFor(unit.ConfigDir), unit.StateDir)
}
