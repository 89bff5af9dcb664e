//! The generated pages under docs/ say what the code says.

#[test]
fn the_reference_pages_are_current() {
    for (name, text) in stepdown_core::engine::reference::pages() {
        expect_test::expect_file![format!("{}/../docs/reference/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(&text);
    }
}
