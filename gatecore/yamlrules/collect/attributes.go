package collect

import (
	"encoding/base64"
	"strconv"

	common "go.opentelemetry.io/proto/otlp/common/v1"

	"example.com/intutic/gatecore/base/canon"
)

// attributes are a log record's over its resource's, as parsed JSON.
type attributes map[string]any

func attributesOf(lists ...[]*common.KeyValue) attributes {
	a := attributes{}
	for _, list := range lists {
		for _, kv := range list {
			a[kv.GetKey()] = plain(kv.GetValue())
		}
	}
	return a
}

func plain(v *common.AnyValue) any {
	switch v := v.GetValue().(type) {
	case *common.AnyValue_StringValue:
		return v.StringValue
	case *common.AnyValue_BoolValue:
		return v.BoolValue
	case *common.AnyValue_IntValue:
		return float64(v.IntValue)
	case *common.AnyValue_DoubleValue:
		return v.DoubleValue
	case *common.AnyValue_BytesValue:
		return base64.StdEncoding.EncodeToString(v.BytesValue)
	case *common.AnyValue_ArrayValue:
		list := []any{}
		for _, item := range v.ArrayValue.GetValues() {
			list = append(list, plain(item))
		}
		return list
	case *common.AnyValue_KvlistValue:
		obj := canon.Object{}
		for key, value := range attributesOf(v.KvlistValue.GetValues()) {
			obj = append(obj, canon.Member{Key: key, Value: value})
		}
		return obj
	}
	return nil
}

// first is the value of the first key that has one.
func (a attributes) first(keys ...string) any {
	for _, key := range keys {
		if v := a[key]; v != nil && v != "" {
			return v
		}
	}
	return nil
}

// text also reads a number or a truth value, which exporters send now as such and now as text.
func (a attributes) text(keys ...string) string {
	switch v := a.first(keys...).(type) {
	case string:
		return v
	case bool, float64:
		return canon.String(v)
	}
	return ""
}

func (a attributes) integer(keys ...string) *int {
	if n, err := strconv.ParseFloat(a.text(keys...), 64); err == nil {
		return new(int(n))
	}
	return nil
}

// json is a value as canonical JSON, or "". An object that was sent as text becomes the object,
// so that one selector serves hooks and telemetry.
func (a attributes) json(keys ...string) string {
	v := a.first(keys...)
	if v == nil {
		return ""
	}
	if s, isText := v.(string); isText {
		inner, _ := canon.Parse([]byte(s))
		if obj, isObject := inner.(canon.Object); isObject {
			v = obj
		}
	}
	return canon.String(v)
}
