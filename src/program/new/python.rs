//! What `--python` adds to a new crate.

use super::name::Name;
use super::source::Source;

pub const NEXT_STEP: &str = "\n    pip install .";

const FEATURE: &str = "# The Python module. pyproject.toml turns it on.\npython = [\"cli\", \"dep:bitply-python\"]\n";
const OPTIMISED: &str = "bitply-python.opt-level = 3\nnumpy.opt-level = 3\npyo3.opt-level = 3\n";

pub fn add_to(contents: &mut Vec<(&'static str, String)>, name: &Name, source: &Source) {
    let dependency = format!("bitply-python = {{ {}, optional = true }}\n", source.dependency("python/common"));
    for (file, text) in contents.iter_mut() {
        match *file {
            "Cargo.toml" => {
                extend_table(text, "[features]", FEATURE);
                extend_table(text, "[dependencies]", &dependency);
                extend_table(text, "[profile.release.package]", OPTIMISED);
            }
            "src/lib.rs" => {
                *text +=
                    &format!("\n#[cfg(feature = \"python\")]\nbitply_python::module!({}, MyGame);\n", name.library);
            }
            _ => {}
        }
    }
    contents.push(("pyproject.toml", include_str!("template/pyproject.toml.in").replace("{package}", &name.package)));
}

/// A table of the template ends at its first empty line.
fn extend_table(manifest: &mut String, heading: &str, lines: &str) {
    let start = manifest.find(heading).expect("the template has the table");
    let length = manifest[start..].find("\n\n").expect("another table follows");
    manifest.insert_str(start + length + 1, lines);
}
