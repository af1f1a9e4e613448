package crawl

import (
	"math"
	"slices"
	"strings"
)

// Limits on a profile's samples.
const (
	MaxSamples     = 2
	MaxSampleItems = 128
	MaxShownItems  = 4
)

// Sample is the items whose keys hash lowest. So the same items come up in every run,
// and the sample of two feeds together is the lowest of both samples.
type Sample struct {
	// Key names the fields that tell the items apart. With none, an item's key is all of its values but its times.
	Key []string `json:"key,omitempty"`
	// Hashes are those of the keys, lowest first. Whole says that the feed has no others.
	Hashes  []uint32          `json:"hashes"`
	Whole   bool              `json:"whole,omitempty"`
	Columns map[string]Column `json:"columns,omitempty"`
}

// Column is one field of a sample's items.
type Column struct {
	// Cells has a letter for each item: a short hash of its value, or NoCell. With no key it is empty.
	Cells string `json:"cells,omitempty"`
	// Amounts has two letters for each, which tell by what factor its amount differs from that of another run.
	Amounts string `json:"amounts,omitempty"`
	// Values are those of the first few items. An empty one is missing.
	Values []string `json:"values,omitempty"`
	// Private says that its cells have privateCellKinds, which very many values share.
	Private bool `json:"private,omitempty"`
}

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

// NoCell stands for a value that an item lacks.
const NoCell = '.'

const (
	cellKinds        = len(letters)
	privateCellKinds = 4
	// An amount is kept as its step on a scale that goes round, and says nothing but how far another lies from it.
	amountSteps         = cellKinds * cellKinds
	amountStepsToDouble = 128
)

// CellOf takes a hash of both the value and the key, so that whether two values share a cell is chance in each item.
func CellOf(hash uint64) byte { return letters[hash%uint64(cellKinds)] }

// AppendAmount leaves out the sign. An amount of 0 counts as none.
func AppendAmount(amounts []byte, amount float64) []byte {
	if amount == 0 {
		return append(amounts, NoCell, NoCell)
	}
	step := int(math.Round(amountStepsToDouble*math.Log2(math.Abs(amount)))) & (amountSteps - 1)
	return append(amounts, letters[step/cellKinds], letters[step%cellKinds])
}

func placeOf(letter byte) int { return strings.IndexByte(letters, letter) }

// Cell is an item's value in one run.
type Cell struct {
	*Column
	Item int
}

// Has reports whether the item has a value.
func (c Cell) Has() bool { return c.Cells != "" && c.Cells[c.Item] != NoCell }

// Differs takes two cells that have values. Where those differ, it sees that with the chance that SeesChange gives.
func (c Cell) Differs(other Cell) bool {
	own, others := c.Cells[c.Item], other.Cells[other.Item]
	if c.Private == other.Private {
		return own != others
	}
	return placeOf(own)%privateCellKinds != placeOf(others)%privateCellKinds
}

// SeesChange is the chance that two values have different cells.
func (c *Column) SeesChange(other *Column) float64 {
	return 1 - 1/float64(min(c.kinds(), other.kinds()))
}

func (c *Column) kinds() int {
	if c.Private {
		return privateCellKinds
	}
	return cellKinds
}

// Doublings is the factor from an earlier amount to this one, as a power of two. It is right to 0.6%, up to 65,000 times.
func (c Cell) Doublings(earlier Cell) (doublings float64, known bool) {
	step, has := c.amountStep()
	earlierStep, had := earlier.amountStep()
	steps := (step-earlierStep+amountSteps/2)&(amountSteps-1) - amountSteps/2
	return float64(steps) / amountStepsToDouble, has && had
}

func (c Cell) amountStep() (step int, has bool) {
	if c.Amounts == "" || c.Amounts[2*c.Item] == NoCell {
		return 0, false
	}
	return placeOf(c.Amounts[2*c.Item])*cellKinds + placeOf(c.Amounts[2*c.Item+1]), true
}

// private keeps two bits of each value.
func (c *Column) private() Column {
	cells := []byte(c.Cells)
	for i, letter := range cells {
		if letter != NoCell {
			cells[i] = letters[max(placeOf(letter), 0)%privateCellKinds]
		}
	}
	return Column{Cells: string(cells), Private: true}
}

// Shown counts the items that have their values.
func (s *Sample) Shown() (items int) {
	for _, c := range s.Columns {
		items = max(items, len(c.Values))
	}
	return items
}

func (s *Sample) addsUp() bool {
	for _, c := range s.Columns {
		fits := (len(c.Cells) == len(s.Hashes) || s.Key == nil && c.Cells == "") && (c.Amounts == "" || len(c.Amounts) == 2*len(s.Hashes))
		if !fits || len(c.Values) > min(len(s.Hashes), MaxShownItems) || strings.Trim(c.Cells+c.Amounts, letters+string(NoCell)) != "" {
			return false
		}
	}
	hasKeyOrNone := s.Key == nil || len(s.Key) > 0
	return hasKeyOrNone && len(s.Hashes) > 0 && len(s.Hashes) <= MaxSampleItems && slices.IsSorted(s.Hashes) && len(s.Columns) <= MaxFields
}
