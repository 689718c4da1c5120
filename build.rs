//! Lists the lessons, so that a new one is only a new file; and gives WebAssembly a larger stack.

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    // The longest formula is a tree 2,500 levels deep, which needs more than the usual 1 MB.
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-bins=-zstack-size=8388608");
    }
    let mut lessons = Vec::new();
    for entry in fs::read_dir(fs::canonicalize("assets/lessons")?)? {
        let path = entry?.path();
        if let Some((_, id)) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")?.split_once('-')) {
            lessons.push((path.clone(), format!("({id:?}, include_str!({path:?})),")));
        }
    }
    lessons.sort();
    let list: String = lessons.into_iter().map(|(_, entry)| entry).collect();
    println!("cargo::rerun-if-changed=build.rs\ncargo::rerun-if-changed=assets/lessons");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("lessons.rs"), format!("&[{list}]"))
}
