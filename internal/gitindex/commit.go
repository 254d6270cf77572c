package gitindex

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"

	"prereq/internal/textfile"
)

// CommitDate returns when the checkout's commit was made, or the zero time. It needs no git, which a bare machine lacks.
func CommitDate(root string) time.Time {
	own := gitFolder(root)
	common := own
	if shared := small(own, "commondir"); shared != "" {
		common = filepath.Join(own, shared)
	}
	id := small(own, "HEAD")
	if ref, onBranch := strings.CutPrefix(id, "ref: "); onBranch {
		if id = small(common, ref); id == "" {
			before, _, _ := strings.Cut(small(common, "packed-refs")+"\n", " "+ref+"\n")
			id = before[strings.LastIndex(before, "\n")+1:]
		}
	}
	name, err := hex.DecodeString(id)
	if err != nil || len(name) < 20 {
		return time.Time{}
	}
	match := regexp.MustCompile(`\ncommitter .* (\d+) [+-]\d{4}\n`).FindSubmatch(object(filepath.Join(common, "objects"), name))
	if match == nil {
		return time.Time{}
	}
	seconds, _ := strconv.ParseInt(string(match[1]), 10, 64)
	return time.Unix(seconds, 0).UTC()
}

const largestCommit = 1 << 20

func small(dir, name string) string {
	const largest = 32 << 20 // the list of a large project's tags
	content, _ := textfile.ReadBytes(os.DirFS(dir), name, largest)
	return strings.TrimSpace(string(content))
}

func openRegular(path string) (*os.File, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := os.Open(path)
	return file, err == nil
}

func inflate(r io.Reader) []byte {
	unpacked, err := zlib.NewReader(r)
	if err != nil {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(unpacked, largestCommit))
	return content
}

// object returns a commit's text, or nil.
func object(dir string, name []byte) []byte {
	id := hex.EncodeToString(name)
	if loose, ok := openRegular(filepath.Join(dir, id[:2], id[2:])); ok {
		defer loose.Close()
		return inflate(loose)
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "pack"))
	for _, entry := range entries {
		stem, isIndex := strings.CutSuffix(filepath.Join(dir, "pack", entry.Name()), ".idx")
		if !isIndex {
			continue
		}
		if offset := offsetInPack(stem+".idx", name); offset > 0 {
			if pack, ok := openRegular(stem + ".pack"); ok {
				defer pack.Close()
				const longestChain = 100
				return packed(pack, offset, longestChain)
			}
		}
	}
	return nil
}

// offsetInPack searches an index of version 2. It returns 0 for an object that is not there.
func offsetInPack(path string, name []byte) int64 {
	index, ok := openRegular(path)
	if !ok {
		return 0
	}
	defer index.Close()
	read := func(offset, size int) []byte {
		content := make([]byte, size)
		_, _ = index.ReadAt(content, int64(offset))
		return content
	}
	const names = 8 + 256*4
	count, size := int(binary.BigEndian.Uint32(read(names-4, 4))), len(name)
	i, found := sort.Find(count, func(i int) int { return bytes.Compare(name, read(names+i*size, size)) })
	if !found {
		return 0
	}
	offsets := names + count*(size+4)
	offset := binary.BigEndian.Uint32(read(offsets+i*4, 4))
	if offset>>31 == 0 {
		return int64(offset)
	}
	return int64(binary.BigEndian.Uint64(read(offsets+count*4+int(offset<<1>>1)*8, 8)))
}

// packed returns an object of a pack, which may be stored as a change to an earlier one.
func packed(pack io.ReaderAt, offset int64, depth int) []byte {
	const offsetDelta = 6
	r := bufio.NewReader(io.NewSectionReader(pack, offset, largestCommit))
	head, _ := r.Peek(32)
	_, length := binary.Uvarint(head)
	if length <= 0 || depth == 0 {
		return nil
	}
	if head[0]>>4&7 != offsetDelta {
		_, _ = r.Discard(length)
		return inflate(r)
	}
	distance, size := offsetNumber(head[length:])
	_, _ = r.Discard(length + size)
	return patch(packed(pack, offset-int64(distance), depth-1), bytes.NewBuffer(inflate(r)))
}

func patch(base []byte, delta *bytes.Buffer) (result []byte) {
	_, _ = binary.ReadUvarint(delta)
	_, _ = binary.ReadUvarint(delta)
	for delta.Len() > 0 && len(result) < largestCommit {
		op, _ := delta.ReadByte()
		if op < 0x80 {
			result = append(result, delta.Next(int(op))...)
			continue
		}
		var numbers [8]byte // the offset and the size of a part to copy
		for bit := range 7 {
			if op>>bit&1 != 0 {
				numbers[bit], _ = delta.ReadByte()
			}
		}
		start, size := int(binary.LittleEndian.Uint32(numbers[:4])), int(binary.LittleEndian.Uint32(numbers[4:]))
		result = append(result, base[min(start, len(base)):min(start+size, len(base))]...)
	}
	return result
}
