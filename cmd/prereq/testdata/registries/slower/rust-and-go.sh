# rust-version is a floor, and the lock file is behind the manifest.
printf '[package]\nname = "shop"\nversion = "0.2.0"\nedition = "2021"\nrust-version = "1.56"\n' >Cargo.toml
printf 'version = 3\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\n' >Cargo.lock
echo 'fn main() { let Some(_) = Some(1) else { return }; }' | put src/main.rs
setup; says 'without --locked'; target/debug/shop

# A nightly's feature, with no rustup.
fresh
printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
printf '[toolchain]\nchannel = "nightly-2024-11-01"\n' >rust-toolchain.toml
printf '#![feature(never_type)]\nfn main() { let _: Option<!> = None; }\n' | put src/main.rs
setup; target/debug/shop

# Go from before modules, which imports its own package by its address.
fresh
printf 'package main\n\nimport "example.com/me/shop/cart"\n\nfunc main() { cart.Add() }\n' >main.go
printf 'package cart\n\nfunc Add() {}\n' | put cart/cart.go
setup; says '✓ built'; test ! -e go.mod

# Tests that do not compile are told from tests that fail.
fresh
printf 'module example.com/shop\n\ngo 1.22\n' >go.mod; echo 'package shop' >shop.go
printf 'package shop\n\nimport "testing"\n\nfunc TestPrice(t *testing.T) { t.Fail() }\n' >shop_test.go
fails setup --test; says '✓ tests load'; says '✗ tests pass'
echo 'var _ = missing' >>shop_test.go
setup; fails setup --test; says '✗ tests load'
