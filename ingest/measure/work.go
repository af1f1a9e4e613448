package measure

import (
	"path/filepath"
	"slices"
	"strings"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// These find the words of a run's Work. The door decides which of them are kept as they are.

// shardVariables are set by a user, or by whatever starts an array of jobs.
var shardVariables = []string{
	"*SHARD*", "*WORKER*", "*_INDEX", "PART*", "*_PARTITION", "*REPLICA*", "*_ORDINAL", "*_RANK",
	"SLURM_ARRAY_TASK_ID", "SLURM_PROCID", "SGE_TASK_ID", "PBS_ARRAYID", "LSB_JOBINDEX", "NODE_APP_INSTANCE",
}

// ArgumentWords has a word for each argument, or for a flag with its value. A shell's line is split at white space.
func ArgumentWords(args []string) (words []string) {
	var fields []string
	for i, arg := range args {
		isLine := i > 0 && shellFlag().MatchString(args[i-1])
		if !isLine {
			fields = append(fields, arg)
			continue
		}
		// It is masked whole, since a secret in quotes may be several words.
		for field := range strings.FieldsSeq(secret.Scrub(arg)) {
			fields = append(fields, strings.Trim(field, `"';`))
		}
	}
	for i := 0; i < len(fields); i++ {
		word := fields[i]
		takesValue := strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && i+1 < len(fields) && !strings.HasPrefix(fields[i+1], "-")
		if takesValue && (secret.MayName(word) || crawl.IsWorkValue(word, fields[i+1])) {
			i++
			word += "=" + fields[i]
		}
		words = append(words, word)
	}
	return words
}

var shellFlag = text.Pattern(`^-[a-z]*c$`)

// VariableWords picks from NAME=value pairs those that number a shard.
func VariableWords(environment []string) (words []string) {
	for _, pair := range environment {
		name, value, _ := strings.Cut(pair, "=")
		isNamed := slices.ContainsFunc(shardVariables, func(pattern string) bool { return text.Matches(pattern, name) })
		// The other names also hold what changes with every start, such as a worker's pid or pod.
		if isNamed && (strings.Contains(name, "SHARD") || crawl.IsPlainWork("value="+value)) {
			words = append(words, pair)
		}
	}
	slices.Sort(words)
	return words
}

// PathWord is empty if there is no path.
func PathWord(key, path string) string {
	if path == "" || path == config.PrintedFeed {
		return ""
	}
	return key + "=" + filepath.Base(path)
}
