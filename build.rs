//! The longest formula is a tree 2,500 levels deep, which needs more than WebAssembly's usual 1 MB of stack.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-bins=-zstack-size=8388608");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
