package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"crawlwatch/internal/profile"
)

// textWriter writes a value as JSON would, with the help of an empty buffer.
type textWriter func(buffer, value []byte) (profile.Kind, []byte)

const secondsADay = 24 * 60 * 60

// The members of LogicalType and the values of ConvertedType that have no like in the other.
const (
	logicalTimestamp, logicalUUID, logicalFloat16 = 8, 14, 15
	convertedMillis, convertedMicros              = 9, 10
	convertedUint32, convertedUint64              = 13, 14
)

func textOf(element *record) textWriter {
	const uuidBytes, float16Bytes = 16, 2
	physical, length := element[elementType].number, element[elementLength].number
	logical := element[elementLogical].record()
	switch {
	case decimalAnnotation.marks(element):
		return decimalText(physical, element[elementScale].number)
	case physical == int32Type, physical == int64Type:
		return integerText(element)
	case physical == int96Type:
		return timeText(time.RFC3339Nano, sparkTime)
	case physical == booleanType:
		return booleanText
	case physical == floatType, physical == doubleType:
		return floatingText
	case physical == fixedBytesType && length == float16Bytes && logical[logicalFloat16].isSet:
		return floatingText
	case physical == fixedBytesType && length == uuidBytes && logical[logicalUUID].isSet:
		return uuidText
	}
	return func(_, value []byte) (profile.Kind, []byte) { return profile.Text, value }
}

func integerOf(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

func integerText(element *record) textWriter {
	converted, perSecond := element[elementConverted].number, ticksPerSecond(element)
	switch {
	case dateAnnotation.marks(element):
		return timeText(time.DateOnly, func(value []byte) time.Time { return time.Unix(integerOf(value)*secondsADay, 0) })
	case perSecond > 0:
		return timeText(time.RFC3339Nano, func(value []byte) time.Time {
			ticks := integerOf(value)
			return time.Unix(ticks/perSecond, ticks%perSecond*(int64(time.Second)/perSecond))
		})
	case converted == convertedUint32, converted == convertedUint64:
		return func(buffer, value []byte) (profile.Kind, []byte) {
			mask := uint64(1)<<(8*len(value)) - 1
			return profile.Number, strconv.AppendUint(buffer, uint64(integerOf(value))&mask, 10)
		}
	}
	return func(buffer, value []byte) (profile.Kind, []byte) {
		return profile.Number, strconv.AppendInt(buffer, integerOf(value), 10)
	}
}

// ticksPerSecond is 0 for what is no timestamp.
func ticksPerSecond(element *record) int64 {
	const timestampUnit, millis, micros, nanos = 2, 1, 2, 3
	timestamp := element[elementLogical].record()[logicalTimestamp].record()
	unit, converted := timestamp[timestampUnit].record(), element[elementConverted].number
	switch {
	case unit[millis].isSet, converted == convertedMillis:
		return 1e3
	case unit[micros].isSet, converted == convertedMicros:
		return 1e6
	case unit[nanos].isSet:
		return 1e9
	}
	return 0
}

// sparkTime reads nanoseconds of the day, and then the Julian day.
func sparkTime(value []byte) time.Time {
	const julianEpoch = 2_440_588
	return time.Unix((integerOf(value[8:])-julianEpoch)*secondsADay, integerOf(value[:8]))
}

func timeText(layout string, timeOf func([]byte) time.Time) textWriter {
	return func(buffer, value []byte) (profile.Kind, []byte) {
		return profile.Text, timeOf(value).UTC().AppendFormat(buffer, layout)
	}
}

func booleanText(buffer, value []byte) (profile.Kind, []byte) {
	return profile.BoolKind(value[0] != 0), strconv.AppendBool(buffer, value[0] != 0)
}

func uuidText(buffer, value []byte) (profile.Kind, []byte) {
	return profile.Text, fmt.Appendf(buffer, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
}

func floatingText(buffer, value []byte) (profile.Kind, []byte) {
	switch len(value) {
	case 2:
		return numberText(buffer, float16(binary.LittleEndian.Uint16(value)), 32)
	case 4:
		return numberText(buffer, float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 32)
	}
	return numberText(buffer, math.Float64frombits(binary.LittleEndian.Uint64(value)), 64)
}

// float16 moves the bits to their places in a float32, whose exponent has a larger bias.
func float16(half uint16) float64 {
	const signBit, infinity, extraBits, extraBias = 0x8000, 0x7c00, 13, 112
	magnitude := uint32(half &^ signBit)
	if magnitude > infinity {
		return math.NaN()
	}
	wide := uint32(half&signBit)<<16 | magnitude<<extraBits
	return math.Ldexp(float64(math.Float32frombits(wide)), extraBias)
}

func numberText(buffer []byte, number float64, bits int) (profile.Kind, []byte) {
	if math.IsNaN(number) {
		return profile.Null, nil
	}
	return profile.Number, strconv.AppendFloat(buffer, number, 'f', -1, bits)
}

func decimalText(physical, scale int64) textWriter {
	divisor := math.Pow10(int(scale))
	return func(buffer, value []byte) (profile.Kind, []byte) {
		if physical == int32Type || physical == int64Type {
			return numberText(buffer, float64(integerOf(value))/divisor, 64)
		}
		return numberText(buffer, signedBigEndian(value)/divisor, 64)
	}
}

func signedBigEndian(digits []byte) float64 {
	const signBit = 0x80
	number := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0]&signBit != 0 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	nearest, _ := number.Float64()
	return nearest
}
