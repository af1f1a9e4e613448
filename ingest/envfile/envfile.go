// Package envfile reads a source's env_file.
package envfile

import (
	"fmt"
	"strings"

	"github.com/joho/godotenv"

	"crawlwatch/internal/config"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/textfile"
)

const maxBytes = 1 << 20

// Read returns the file's variables as NAME=value, and registers the secrets among them. No file has none.
func Read(file config.Value) (pairs []string, err error) {
	path, err := file.Path()
	if err == nil && path != "" {
		pairs, err = parse(path)
	}
	if err != nil {
		return nil, fmt.Errorf("env_file: %w", err)
	}
	secret.RegisterEnvironment(pairs)
	return pairs, nil
}

func parse(path string) (pairs []string, err error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	values, err := godotenv.Unmarshal(text)
	if err != nil {
		// The library's error quotes the rest of the file, secrets and all.
		lines := strings.SplitAfter(text, "\n")
		good := len(lines)
		for err != nil {
			good--
			_, err = godotenv.Unmarshal(strings.Join(lines[:good], ""))
		}
		return nil, fmt.Errorf("%s:%d: expected NAME=value", path, good+1)
	}
	for name, value := range values {
		pairs = append(pairs, name+"="+value)
	}
	return pairs, nil
}
