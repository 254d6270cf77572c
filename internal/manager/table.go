package manager

import (
	"bufio"
	"bytes"
	"hash/crc32"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"
)

// table is sorted lines of tab-separated fields. It is searched where it lies, so a look-up reads a few kilobytes.
// Each line ends in a checksum of its text and its offset, so that damage shows in the lines that a look-up does read.
type table struct {
	io.ReaderAt
	size    int64
	damaged atomic.Bool
}

func row(fields ...string) string { return strings.Join(fields, "\t") }

func appendChecksum(to, row []byte, offset int) []byte {
	const bits = 20 // four digits
	return strconv.AppendUint(to, uint64(crc32.Update(uint32(offset), crc32.IEEETable, row)>>(32-bits)), 32)
}

// encodeTable sorts the rows and drops repeats.
func encodeTable(rows []string) []byte {
	slices.Sort(rows)
	rows = slices.Compact(rows)
	size := 0
	for _, r := range rows {
		size += len(r) + len("\tSUMS\n")
	}
	content := make([]byte, 0, size)
	for _, r := range rows {
		start := len(content)
		content = append(content, r...)
		content = append(appendChecksum(append(content, '\t'), content[start:], start), '\n')
	}
	return content
}

func tableOf(content []byte) *table {
	return &table{ReaderAt: bytes.NewReader(content), size: int64(len(content))}
}

// rows returns the other fields of each row that has the key and that many more. A damaged table has none.
func (t *table) rows(key string, fields int) [][]string { return t.rowsAfter(key+"\t", fields) }

// rowsAfter is rows for any start of a row. The first field is then the rest of the key.
func (t *table) rowsAfter(key string, fields int) [][]string {
	if t == nil {
		return nil
	}
	const typicalRows = 512
	c := cursor{table: t, reader: bufio.NewReaderSize(nil, typicalRows)}
	c.seek(sort.Search(int(t.size), func(offset int) bool {
		c.seek(offset)
		line, ok := c.next()
		return !ok || line >= key
	}))
	var found [][]string
	for line, ok := c.next(); ok && strings.HasPrefix(line, key); line, ok = c.next() {
		if values := strings.Split(line[len(key):], "\t"); len(values) == fields {
			found = append(found, values)
		}
	}
	if t.damaged.Load() {
		return nil
	}
	return found
}

// cursor reads a table's rows in order.
type cursor struct {
	*table
	reader *bufio.Reader
	offset int
}

// seek moves to the first row that starts at or after offset.
func (c *cursor) seek(offset int) {
	c.offset = max(offset-1, 0)
	c.reader.Reset(io.NewSectionReader(c, int64(c.offset), c.size))
	if offset > 0 {
		skipped, _ := c.reader.ReadBytes('\n') // the next read fails too
		c.offset += len(skipped)
	}
}

func (c *cursor) next() (row string, ok bool) {
	line, err := c.reader.ReadBytes('\n')
	if len(line) == 0 {
		return "", false
	}
	end := max(bytes.LastIndexByte(line, '\t'), 0)
	if err != nil || string(line[end:]) != "\t"+string(appendChecksum(nil, line[:end], c.offset))+"\n" {
		c.damaged.Store(true)
		return "", false
	}
	c.offset += len(line)
	return string(line[:end]), true
}
