package rules

import _ "embed"

// ExampleConfig is a commented crawlwatch.toml to start from.
//
//go:embed example.toml
var ExampleConfig string
