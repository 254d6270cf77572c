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

# A header that only the build reveals.
fresh
printf 'shop: a.c\n\t$(CC) a.c -o shop\na.c:\n\techo "#include <yaml.h>" >a.c; cat main.c >>a.c\n' >Makefile; echo 'int main(void) { return 0; }' >main.c
setup; says 'yaml.h'; ./shop

# Code for an older library.
fresh
printf 'shop: a.c\n\t$(CC) a.c -o shop -lcrypto\n' >Makefile
printf '#include <openssl/evp.h>\nint main(void) {\n  EVP_CIPHER_CTX context;\n  EVP_CIPHER_CTX_init(&context);\n}\n' >a.c
setup; says 'openssl <1.1'; ./shop

# A step that was left out.
fresh
printf 'include .config\nshop: a.c\n\t$(CC) a.c -o shop\n' >Makefile; echo 'int main(void) { return 0; }' >a.c; echo 'CONFIG_SHOP=y' >defconfig
setup; says 'cp defconfig .config'; ./shop

# One build of a collection fails, and the next is made all the same.
fresh
for name in broken whole; do printf 'shop: a.c\n\t$(CC) a.c -o shop\n' | put $name/Makefile; done
echo 'int main(void) { return 0 }' >broken/a.c; echo 'int main(void) { return 0; }' >whole/a.c
fails setup; whole/shop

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

# Tests that compile only with the features of CI.
printf '[features]\nmoney = []\n' >>Cargo.toml
echo '#[cfg(feature = "money")] pub fn price() -> u8 { 7 }' >src/lib.rs
echo '#[test] fn price() { assert_eq!(shop::price(), 7) }' | put tests/price.rs
printf 'jobs:\n  test:\n    steps:\n      - run: cargo test --features money\n' | put .github/workflows/test.yml
setup --test; says '✓ tests load'; says '✓ tests pass: 1 passed'
