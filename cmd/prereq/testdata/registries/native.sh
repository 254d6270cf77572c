# CMake with a library, Go with cgo, Rust, and a cure of each kind with a real compiler.
printf 'cmake_minimum_required(VERSION 3.16)\nproject(shop C)\nfind_package(ZLIB REQUIRED)\nadd_executable(shop main.c)\ntarget_link_libraries(shop ZLIB::ZLIB)\n' >CMakeLists.txt
printf '#include <zlib.h>\nint main(void) { return !zlibVersion(); }\n' >main.c
setup; build/shop

# A variable reaches the compiler, whatever the Makefile does with CFLAGS.
fresh
printf 'CFLAGS = -O1\nshop: a.o b.o\n\t$(CC) a.o b.o -o shop\n' >Makefile
echo 'int shared; int main(void) { return shared; }' >a.c; echo 'int shared;' >b.c
setup; says fcommon; ./shop

# The default goal builds nothing, and the guide has the command that does.
printf 'help:\n\t@echo choose a system\nlinux:\n\t$(CC) a.c -o other\n' >Makefile; rm shop *.o
printf '# Shop\n\n    make linux\n' >README.md
setup; ./other

# Nothing cures a fault in the source.
fresh
printf 'shop: a.c\n\t$(CC) a.c -o shop\n' >Makefile; echo 'int main(void) { return 0 }' >a.c
fails setup
test "$(grep -c '^✗ make' $said)" -le 5

fresh
printf 'module example.com/shop\n\ngo 1.22\n' >go.mod
printf 'package main\n\n// static int zero(void) { return 0; }\nimport "C"\n\nfunc main() { println("cgo", C.zero()) }\n' >main.go
setup; prereq run -- go run . 2>&1 | grep -q 'cgo 0'

fresh
printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n' >Cargo.toml
echo 'fn main() { println!("{}", itoa::Buffer::new().format(7)); }' | put src/main.rs
setup; test "$(target/debug/shop)" = 7
