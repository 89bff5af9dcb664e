//! The sources that the tests start from: the parts of the file tests.

use crate::promises::printed;
use std::path::Path;
use std::sync::LazyLock;

/// Every part as it is written, valid or not.
pub fn parts() -> Vec<String> {
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files");
    let mut files: Vec<_> = entries(&root).flat_map(|folder| entries(&folder)).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "mlir"));
    files.sort();
    let texts = files.iter().map(|file| std::fs::read_to_string(file).unwrap());
    texts.flat_map(|text| text.split("// -----").map(String::from).collect::<Vec<_>>()).collect()
}

/// The valid parts in the generic form, where every op is spelled alike.
pub fn valid_parts() -> &'static Vec<String> {
    static PARTS: LazyLock<Vec<String>> =
        LazyLock::new(|| parts().iter().filter_map(|part| printed(part, "--mlir-print-op-generic").unwrap()).collect());
    &PARTS
}
