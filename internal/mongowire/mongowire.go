// Package mongowire speaks as much of MongoDB's protocol as it takes to log in and to make an account.
// The makers' driver would add megabytes to the binary for that.
package mongowire

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
)

// The types of BSON.
const (
	double     = 0x01
	text       = 0x02
	document   = 0x03
	array      = 0x04
	binaryData = 0x05
	boolean    = 0x08
	int32Type  = 0x10
	timestamp  = 0x11
	int64Type  = 0x12
)

// Field is a key and its value, encoded.
type Field []byte

func number(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }

func field(kind byte, key string, value ...[]byte) Field {
	return slices.Concat([]byte{kind}, []byte(key+"\x00"), slices.Concat(value...))
}

func encode(fields []Field) []byte {
	body := slices.Concat(fields...)
	return slices.Concat(number(len(body)+5), body, []byte{0})
}

// Int is a number of 32 bits.
func Int(key string, n int) Field { return field(int32Type, key, number(n)) }

// String is text.
func String(key, value string) Field {
	return field(text, key, number(len(value)+1), []byte(value+"\x00"))
}

// Binary is bytes of the generic subtype.
func Binary(key, value string) Field {
	return field(binaryData, key, number(len(value)), []byte("\x00"+value))
}

// Document holds other fields.
func Document(key string, fields ...Field) Field { return field(document, key, encode(fields)) }

// Array holds fields whose keys count from "0".
func Array(key string, items ...Field) Field { return field(array, key, encode(items)) }

// Reply is what prereq reads of an answer. It is the zero value where none came.
type Reply struct {
	OK                 bool
	Code, Conversation int
	Message, Payload   string
}

// Run sends a command as OP_MSG, and reads the reply.
func Run(connection io.ReadWriter, database string, command ...Field) Reply {
	const opMsg, headLength, longest = 2013, 21, 1 << 20
	body := encode(append(command, String("$db", database)))
	if _, err := connection.Write(slices.Concat(number(headLength+len(body)), number(1), number(0), number(opMsg), number(0), []byte{0}, body)); err != nil {
		return Reply{}
	}
	var head [headLength + 4]byte // with the document's length
	if _, err := io.ReadFull(connection, head[:]); err != nil {
		return Reply{}
	}
	fields, _ := io.ReadAll(io.LimitReader(connection, min(int64(binary.LittleEndian.Uint32(head[:]))-int64(len(head)), longest)))
	return decode(fields)
}

// decode stops at the first field that it cannot step over.
func decode(fields []byte) (reply Reply) {
	for len(fields) > 1 {
		kind := fields[0]
		key, rest, _ := bytes.Cut(fields[1:], []byte{0})
		size := sizeOf(kind, rest)
		if size <= 0 || size > len(rest) {
			break
		}
		value := rest[:size]
		switch name := string(key); {
		case name == "ok" && kind == double:
			reply.OK = math.Float64frombits(binary.LittleEndian.Uint64(value)) == 1
		case name == "code" && kind == int32Type:
			reply.Code = int(binary.LittleEndian.Uint32(value))
		case name == "conversationId" && kind == int32Type:
			reply.Conversation = int(binary.LittleEndian.Uint32(value))
		case name == "errmsg" && kind == text:
			reply.Message = string(bytes.TrimSuffix(value[4:], []byte{0}))
		case name == "payload" && kind == binaryData:
			reply.Payload = string(value[5:])
		}
		fields = rest[size:]
	}
	return reply
}

func sizeOf(kind byte, value []byte) int {
	if overhead, hasLength := map[byte]int{text: 4, binaryData: 5, document: 0, array: 0}[kind]; hasLength && len(value) >= 4 {
		return int(binary.LittleEndian.Uint32(value)) + overhead
	}
	return map[byte]int{boolean: 1, int32Type: 4, double: 8, timestamp: 8, int64Type: 8}[kind]
}
