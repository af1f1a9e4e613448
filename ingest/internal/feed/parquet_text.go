package feed

import (
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"crawlwatch/internal/profile"
)

// parquetText writes a value as JSON would, with the help of an empty buffer.
type parquetText func(buffer []byte, value parquet.Value) (profile.Kind, []byte)

func logicalType(t parquet.Type) parquetformat.LogicalTypeValue {
	if t.LogicalType() == nil {
		return nil
	}
	return t.LogicalType().Value
}

func parquetTextOf(t parquet.Type) parquetText {
	const secondsADay = 24 * 60 * 60
	switch logical := logicalType(t).(type) {
	case *parquetformat.DateType:
		return timeText(time.DateOnly, func(v parquet.Value) time.Time { return time.Unix(int64(v.Int32())*secondsADay, 0) })
	case *parquetformat.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return timeText(time.RFC3339Nano, func(v parquet.Value) time.Time {
			return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(int64(time.Second)/perSecond))
		})
	case *parquetformat.DecimalType:
		return decimalText(int(logical.Scale))
	case *parquetformat.UUIDType:
		return func(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
			return profile.Text, hex.AppendEncode(buffer, v.ByteArray())
		}
	}
	if t.Kind() == parquet.Int96 { // Spark's times: nanoseconds of the day, and the Julian day
		const julianEpoch = 2_440_588
		return timeText(time.RFC3339Nano, func(v parquet.Value) time.Time {
			return time.Unix((int64(v.Int96()[2])-julianEpoch)*secondsADay, v.Int96().Int64())
		})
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
	case parquet.Float:
		return floatText(buffer, float64(v.Float()), 32)
	case parquet.Double:
		return floatText(buffer, v.Double(), 64)
	default:
		return profile.Text, v.ByteArray()
	}
}

func floatText(buffer []byte, number float64, bits int) (profile.Kind, []byte) {
	if math.IsNaN(number) {
		return profile.Null, nil
	}
	return profile.Number, strconv.AppendFloat(buffer, number, 'f', -1, bits)
}

func timeText(layout string, timeOf func(parquet.Value) time.Time) parquetText {
	return func(buffer []byte, v parquet.Value) (profile.Kind, []byte) {
		return profile.Text, timeOf(v).UTC().AppendFormat(buffer, layout)
	}
}

func decimalText(scale int) parquetText {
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
		return floatText(buffer, unscaled/math.Pow10(scale), 64)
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
