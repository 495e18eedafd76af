//! What `wasm-bindgen --target web` does, without the rest of that command's dependencies.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: fixmunk-web-bindgen MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.web(true)?.typescript(true).omit_default_module_path(false).remove_name_section(true);
    Ok(bindgen.input_path(module).out_name("fixmunk").generate(folder)?)
}
