package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"crawlwatch/internal/profile"
)

// textWriter writes a value as JSON would, with the help of an empty buffer.
type textWriter func(buffer []byte, value parquet.Value) (profile.Kind, []byte)

const secondsADay = 24 * 60 * 60

func textOf(t parquet.Type) textWriter {
	switch logical := logicalType(t).(type) {
	case *format.DateType:
		return timeText(time.DateOnly, func(v parquet.Value) time.Time { return time.Unix(int64(v.Int32())*secondsADay, 0) })
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return timeText(time.RFC3339Nano, func(v parquet.Value) time.Time {
			return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(int64(time.Second)/perSecond))
		})
	case *format.DecimalType:
		return decimalText(int(logical.Scale))
	case *format.Float16Type:
		return halfText
	case *format.UUIDType:
		return uuidText
	case *format.IntType:
		if !logical.IsSigned {
			return unsignedText
		}
	}
	return plainText
}

func plainText(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
	switch v.Kind() {
	case parquet.Boolean:
		return profile.BoolKind(v.Boolean()), strconv.AppendBool(buffer, v.Boolean())
	case parquet.Int32:
		return profile.Number, strconv.AppendInt(buffer, int64(v.Int32()), 10)
	case parquet.Int64:
		return profile.Number, strconv.AppendInt(buffer, v.Int64(), 10)
	case parquet.Int96:
		return timeText(time.RFC3339Nano, sparkTime)(buffer, v)
	case parquet.Float:
		return numberText(buffer, float64(v.Float()), 32)
	case parquet.Double:
		return numberText(buffer, v.Double(), 64)
	default:
		return profile.Text, v.ByteArray()
	}
}

func unsignedText(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
	number := v.Uint64()
	if v.Kind() == parquet.Int32 {
		number = uint64(v.Uint32())
	}
	return profile.Number, strconv.AppendUint(buffer, number, 10)
}

// sparkTime reads nanoseconds of the day, and then the Julian day.
func sparkTime(v parquet.Value) time.Time {
	const julianEpoch = 2_440_588
	return time.Unix((int64(v.Int96()[2])-julianEpoch)*secondsADay, v.Int96().Int64())
}

func timeText(layout string, timeOf func(parquet.Value) time.Time) textWriter {
	return func(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
		return profile.Text, timeOf(v).UTC().AppendFormat(buffer, layout)
	}
}

func halfText(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
	half := float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray()))
	return numberText(buffer, float64(half.Float32()), 32)
}

func uuidText(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
	id := v.ByteArray()
	return profile.Text, fmt.Appendf(buffer, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

func numberText(buffer []byte, number float64, bits int) (profile.Kind, []byte) {
	if math.IsNaN(number) {
		return profile.Null, nil
	}
	return profile.Number, strconv.AppendFloat(buffer, number, 'f', -1, bits)
}

func decimalText(scale int) textWriter {
	return func(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
		var unscaled float64
		switch v.Kind() {
		case parquet.Int32:
			unscaled = float64(v.Int32())
		case parquet.Int64:
			unscaled = float64(v.Int64())
		default:
			unscaled = signedBigEndian(v.ByteArray())
		}
		return numberText(buffer, unscaled/math.Pow10(scale), 64)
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
