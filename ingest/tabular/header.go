package tabular

import (
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// Head is what stands above a table's items.
type Head struct {
	Names []string
	// Body is the index of the first row that is an item.
	Body int
	// Headless says that the names are made up, because the first row is an item too.
	Headless bool
	// Guessed says that nothing shows whether the header is one.
	Guessed bool
	// Units says that a row of units was left out.
	Units bool
}

// FindHead reads the first rows of a table, none of them blank. Names that are given say that it has no header.
func FindHead(rows [][]string, given []string) Head {
	header := headerIndex(rows)
	if header < 0 {
		return Head{Names: given, Body: len(rows)}
	}
	width := len(rows[header])
	verdict := JudgeHeader(rows[header:])
	if len(given) > 0 || verdict == IsData {
		head := Head{Names: given, Headless: len(given) == 0}
		head.Body = slices.IndexFunc(rows[:header+1], func(row []string) bool { return len(row) == width && !isComment(row) })
		if head.Body < 0 {
			head.Body = header
		}
		for i := 0; head.Headless && i < width; i++ {
			head.Names = append(head.Names, NameByPosition(i))
		}
		return head
	}
	head := Head{Names: rows[header], Body: header + 1, Guessed: verdict == Unclear, Units: startsWithUnits(rows[header+1:])}
	if head.Units {
		head.Body++
	}
	return head
}

func isComment(row []string) bool { return strings.HasPrefix(row[0], "# ") }

// headerIndex finds the first row that is about as full as the fullest, past titles and comments. It is -1 if there is none.
func headerIndex(rows [][]string) int {
	fullest := 0
	for _, row := range rows {
		if !isComment(row) {
			fullest = max(fullest, filledCells(row))
		}
	}
	first := slices.IndexFunc(rows, func(row []string) bool {
		isUnnamedIndex := len(row) == 2 && row[0] == "" // as pandas writes above a single column
		return !isComment(row) && (3*filledCells(row) >= 2*fullest || isUnnamedIndex)
	})
	if first < 0 && len(rows) == 1 && len(rows[0]) > 1 {
		return 0
	}
	// "# of units,name" is no comment, if it fits the rows and they have no other header.
	above := first - 1
	if above >= 0 && isComment(rows[above]) && len(rows[above]) == len(rows[first]) {
		verdict := JudgeHeader(rows[first:])
		if verdict == IsData || verdict == Unclear && len(rows[first]) > 1 {
			return above
		}
	}
	return first
}

// Verdict is what the first row of a table looks like.
type Verdict int

// The verdicts.
const (
	Unclear Verdict = iota
	IsHeader
	IsData
)

// shape is what a cell holds, as far as that sets values apart from names.
type shape int

const (
	words shape = iota
	number
	date
	address
)

var (
	numberShape = text.Pattern(`^[-+]?\p{Sc}?\.?\d[\d.,]*([eE][-+]?\d+)? ?[%\p{Sc}]?$`)
	dateShape   = text.Pattern(`^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b`)
)

func shapeOf(cell string) shape {
	switch {
	case dateShape().MatchString(cell):
		return date
	case numberShape().MatchString(cell):
		return number
	case strings.HasPrefix(cell, "http://"), strings.HasPrefix(cell, "https://"):
		return address
	}
	return words
}

// columnOf lists the cells at an index that are not blank.
func columnOf(rows [][]string, index int) (cells []string) {
	for _, row := range rows {
		if index < len(row) && strings.TrimSpace(row[index]) != "" {
			cells = append(cells, strings.TrimSpace(row[index]))
		}
	}
	return cells
}

// commonShape is that of most of the cells, or else words.
func commonShape(cells []string) shape {
	counts := map[shape]int{}
	for _, cell := range cells {
		counts[shapeOf(cell)]++
	}
	for s, count := range counts {
		if 2*count > len(cells) {
			return s
		}
	}
	return words
}

// JudgeHeader weighs each cell of the first row against the cells below it.
func JudgeHeader(rows [][]string) Verdict {
	first := rows[0]
	below := slices.DeleteFunc(slices.Clone(rows[1:]), func(row []string) bool { return slices.Equal(row, first) })
	forHeader, forData := 0, 0
	for i, cell := range first {
		cell = strings.TrimSpace(cell)
		column := columnOf(below, i)
		own, common := shapeOf(cell), commonShape(column)
		switch {
		case cell == "":
		case slices.Contains(crawl.IdentityKeys, strings.ToLower(cell)):
			return IsHeader
		case isNumberedColumn(first, i):
		case own != words && (own == common || len(column) == 0 && own == address), slices.Contains(column, cell):
			forData++
		case common != words && !isPlaceholder(cell):
			forHeader++
		}
	}
	switch {
	case forHeader > 0 && 2*forHeader >= forData:
		return IsHeader
	case forData > 0:
		return IsData
	}
	return Unclear
}

// isNumberedColumn recognises headers such as 0,1,2 and 2024,2025, which count on from their neighbour.
func isNumberedColumn(row []string, index int) bool {
	const firstYear, lastYear = 1800, 2200
	own, err := strconv.Atoi(row[index])
	if err != nil || own != index && own != index-1 && (own < firstYear || own > lastYear) {
		return false
	}
	follows := func(other int) bool {
		return other >= 0 && other < len(row) && row[other] == strconv.Itoa(own+other-index)
	}
	return follows(index-1) || follows(index+1)
}

// isPlaceholder recognises what scrapers write for a number that they did not find.
func isPlaceholder(cell string) bool {
	return slices.Contains([]string{"-", "–", "?", "n/a", "na", "nan", "none", "null", "#n/a"}, strings.ToLower(cell))
}

// startsWithUnits recognises a row such as ",kg,EUR": short words above numbers, and nothing else but in brackets.
func startsWithUnits(rows [][]string) bool {
	const longestUnit = 12
	if len(rows) < 2 {
		return false
	}
	units := 0
	for i, cell := range rows[0] {
		cell = strings.TrimSpace(cell)
		column := columnOf(rows[1:], i)
		bracketed := strings.HasPrefix(cell, "(") || strings.HasPrefix(cell, "[")
		isUnit := commonShape(column) == number && shapeOf(cell) == words && len(cell) <= longestUnit && !slices.Contains(column, cell)
		switch {
		case cell == "", isPlaceholder(cell):
		case isUnit:
			units++
		case !bracketed:
			return false
		}
	}
	return units > 0
}

// IsTotals recognises a row such as "Total,,2587.50": that word, and otherwise only numbers.
func IsTotals(cells [][]byte) bool {
	const longestLabel = len(" Grand total: ")
	labelled, numbers := false, 0
	for _, cell := range cells {
		switch {
		case len(cell) == 0:
		case labelled && shapeOf(strings.TrimSpace(string(cell))) == number:
			numbers++
		case !labelled && len(cell) <= longestLabel && isTotalsLabel(cell):
			labelled = true
		default:
			return false
		}
	}
	return numbers > 0
}

var totalsLabels = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal"}

func isTotalsLabel(cell []byte) bool {
	const lowerCase = 0x20
	if len(cell) < 2 {
		return false
	}
	switch [2]byte{cell[0] | lowerCase, cell[1] | lowerCase} { // the quick test, since every row is asked
	case [2]byte{'t', 'o'}, [2]byte{'g', 'r'}, [2]byte{'s', 'u'}, [2]byte{'g', 'e'}:
		return slices.Contains(totalsLabels, strings.ToLower(strings.TrimRight(string(cell), ": ")))
	}
	return false
}
