//! Tabs that share one storage, each reloaded by reading back only what it wrote.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::history::{KEPT_BYTES, KEPT_PIPELINES, KEPT_TEXTS, KEPT_UNTOUCHED};
use super::*;

#[derive(Default)]
struct Disk {
    entries: BTreeMap<String, Entry>,
    sources: BTreeMap<String, String>,
    ids: u32,
    source_bytes_written: usize,
}

#[derive(Clone, Default)]
pub struct Tab {
    name: &'static str,
    disk: Rc<RefCell<Disk>>,
}

impl Storage for Tab {
    fn tab(&self) -> String {
        self.name.to_owned()
    }

    /// A clock that stands still: the order of entries must not depend on it.
    fn now(&self) -> u64 {
        1
    }

    fn new_id(&self) -> String {
        self.disk.borrow_mut().ids += 1;
        self.disk.borrow().ids.to_string()
    }

    fn write(&self, entry: &Entry, source: Option<&str>, surplus: Vec<String>) {
        let mut disk = self.disk.borrow_mut();
        if let Some(source) = source {
            disk.source_bytes_written += source.len();
            disk.sources.insert(entry.source.clone(), source.to_owned());
        }
        assert!(disk.sources.contains_key(&entry.source), "an entry was written without its source");
        disk.entries.insert(entry.id.clone(), serde_json::from_str(&serde_json::to_string(entry).unwrap()).unwrap());
        drop(disk);
        self.delete(surplus);
    }

    fn delete(&self, ids: Vec<String>) {
        self.disk.borrow_mut().entries.retain(|id, _| !ids.contains(id));
        let history = self.history();
        self.disk.borrow_mut().sources.retain(|id, _| history.has_source(id));
    }
}

impl Tab {
    fn other(&self, name: &'static str) -> Self {
        Self { name, disk: self.disk.clone() }
    }

    pub fn history(&self) -> History {
        History::new(self.disk.borrow().entries.values().cloned().collect())
    }

    pub fn restore(&self, entry: &Entry) -> State {
        let source = |id: &String| self.disk.borrow().sources[id].clone();
        with_second_source(entry.restore(source(&entry.source)).unwrap(), entry.second_source.as_ref().map(source))
    }

    /// Loads the page on the draft.
    fn load(&self) -> Document<Self> {
        let mut document = Document::new(self.clone());
        document.history = self.history();
        if let Some(entry) = document.history.shown_in(&Slot::Draft, self.name).cloned() {
            document.open(Slot::Draft, self.restore(&entry), Some(entry));
        }
        document
    }

    fn recent(&self) -> Vec<String> {
        self.history().recent().into_iter().map(|entry| self.restore(entry).source).collect()
    }
}

fn splice(document: &Document<Tab>, from: usize, to: usize, text: &str) -> Splice {
    let source = &document.state.source;
    // Counting a megabyte at every key would take half a minute.
    let units = if source.is_ascii() { source.len() } else { source.encode_utf16().count() };
    Splice { from, to, text: text.into(), units }
}

fn type_at(document: &mut Document<Tab>, from: usize, to: usize, text: &str) {
    let splice = splice(document, from, to, text);
    document.keep_if_overwritten(&splice, Change::Overwrite);
    document.edit(splice);
    document.save();
}

fn replace(document: &mut Document<Tab>, text: &str) {
    document.keep(Change::Reduce);
    document.edit(splice(document, 0, document.state.source.encode_utf16().count(), text));
    document.save();
}

fn state(source: &str) -> State {
    State { source: source.into(), ..State::default() }
}

#[test]
fn every_edit_of_a_seeded_run_survives_a_reload() {
    let tab = Tab::default();
    let mut document = tab.load();
    let mut expected: Vec<char> = Vec::new();
    let mut seed = 1_u32;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % bound
    };
    for step in 0..700 {
        let from = below(expected.len() + 1);
        let to = expected.len().min(from + below(3));
        let text = ["", "a", "é", "🙂\n", "tosa.add"][below(5)];
        let units = |end: usize| expected[..end].iter().map(|it| it.len_utf16()).sum();
        type_at(&mut document, units(from), units(to), text);
        expected.splice(from..to, text.chars());
        let reloaded = tab.load();
        assert_eq!(reloaded.state.source, String::from_iter(&expected));
        assert!(reloaded.shown().unwrap().patches.len() <= PATCHES);
        if step % 300 == 0 {
            document = reloaded;
        }
    }
}

#[test]
fn typing_in_a_large_text_and_keeping_it_never_write_it_again() {
    let tab = Tab::default();
    replace(&mut tab.load(), &"x".repeat(1 << 20));
    let mut document = tab.load();
    (0..500).for_each(|at| type_at(&mut document, at, at, "y"));
    document.keep(Change::Format);
    assert_eq!(tab.disk.borrow().source_bytes_written, 1 << 20);
    assert_eq!(tab.load().state, document.state);
}

#[test]
fn two_tabs_keep_their_own_texts_and_a_third_gets_the_latest() {
    let first = Tab::default();
    let mut one = first.load();
    replace(&mut one, "shared");
    let second = first.other("second");
    type_at(&mut second.load(), 6, 6, " and the second's");
    one.history = first.history();
    assert!(one.newer_elsewhere().is_some());

    one.state.pipeline = "cse".into();
    one.save();
    assert!(one.newer_elsewhere().is_none());
    assert_eq!(second.load().state.source, "shared and the second's");
    assert_eq!(first.other("third").load().state, one.state);
    assert_eq!(first.recent(), ["shared", "shared and the second's"]);
}

#[test]
fn a_text_whose_source_another_tab_deleted_is_stored_whole() {
    let first = Tab::default();
    replace(&mut first.load(), "mine");
    let mut document = first.load();
    first.other("second").load().delete(&document.shown().unwrap().fingerprint);
    document.history = first.history();
    type_at(&mut document, 4, 4, "!");
    assert_eq!(first.load().state.source, "mine!");
}

#[test]
fn a_replaced_or_overwritten_text_is_listed_once() {
    let tab = Tab::default();
    let mut document = tab.load();
    replace(&mut document, "the original module");
    replace(&mut document, "reduced");
    replace(&mut document, "the original module");
    type_at(&mut document, 1, 19, "");
    assert_eq!(tab.recent(), ["t", "the original module", "reduced"]);
}

#[test]
fn a_link_that_was_never_edited_is_kept_when_it_is_replaced() {
    let tab = Tab::default();
    let mut document = tab.load();
    document.open(document.new_visit(Origin::Link), state("theirs"), None);
    replace(&mut document, "reduced");
    assert_eq!(tab.recent(), ["reduced", "theirs"]);
    // There was no draft to protect.
    assert_eq!(document.slot(), &Slot::Draft);
}

#[test]
fn making_a_visit_the_draft_can_be_taken_back() {
    let tab = Tab::default();
    let mut document = tab.load();
    replace(&mut document, "mine");
    let visit = document.new_visit(Origin::Link);
    document.open(visit.clone(), state("theirs"), None);
    type_at(&mut document, 6, 6, "!");
    assert_eq!(tab.load().state.source, "mine");

    let replaced = document.make_draft().unwrap();
    assert_eq!(tab.load().state.source, "theirs!");
    assert_eq!(tab.recent(), ["theirs!", "mine"]);
    document.restore_draft(replaced);
    assert_eq!(tab.load().state.source, "mine");
    assert_eq!(document.slot(), &visit);
}

#[test]
fn the_history_is_bounded_and_browsing_pushes_out_no_work() {
    let tab = Tab::default();
    let mut document = tab.load();
    replace(&mut document, "original");
    replace(&mut document, "draft");
    for number in 0..2 * KEPT_TEXTS {
        document.open(document.new_visit(Origin::Example), state("example"), None);
        document.save_untouched();
        document.state.pipeline = number.to_string();
        document.keep(Change::Pipeline);
    }
    assert_eq!(tab.disk.borrow().entries.len(), 2 + KEPT_UNTOUCHED + KEPT_PIPELINES);
    assert!(tab.recent().contains(&"original".to_owned()));

    let exercise = Slot::Lesson { name: "loops".into(), scene: "exercise".into() };
    document.open(exercise.clone(), state("answer"), None);
    document.save();
    document.open(document.new_visit(Origin::Link), state("link"), None);
    (0..KEPT_TEXTS + 5).for_each(|number| replace(&mut document, &number.to_string()));
    assert_eq!(tab.disk.borrow().entries.len(), KEPT_TEXTS + 2 + KEPT_UNTOUCHED + KEPT_PIPELINES);
    assert_eq!(tab.load().state.source, "draft");
    assert_eq!(tab.restore(tab.history().newest(&exercise).unwrap()).source, "answer");
}

#[test]
fn large_texts_make_way_by_size_and_a_shared_source_counts_once() {
    let mut document = Tab::default().load();
    replace(&mut document, "small");
    let small = document.shown().unwrap().clone();
    let large = |saved: u64, source: &str| Entry {
        id: format!("large {saved}"),
        saved,
        source: source.into(),
        bytes: KEPT_BYTES as usize / 5 * 2,
        ..small.clone()
    };
    let history = History::new(vec![small.clone(), large(10, "a"), large(11, "b"), large(12, "c"), large(13, "c")]);
    assert_eq!(history.surplus(), ["large 10"]);
}

#[test]
fn a_released_draft_is_imported_whole_and_once() {
    let json = r#"{"source":"// é\nmodule {}","pipeline":"cse","options":{"as_mlir_22":true},"view":{"layout":"graph"},"inputs":{"seed":7,"values":"edge","dynamic_sizes":[3],"given":{"0":{"typed":"1, 2"}}}}"#;
    let tab = Tab::default();
    tab.load().import_released_draft(json).unwrap();
    let mut document = tab.load();
    assert_eq!(serde_json::to_string(&document.state).unwrap(), json);

    type_at(&mut document, 0, 0, "// later\n");
    document.import_released_draft(json).unwrap();
    assert_eq!(tab.other("new").load().state, document.state);
    assert_eq!(document.import_released_draft("{"), None);
}

#[test]
fn an_entry_that_does_not_fit_its_source_is_not_restored() {
    let mut document = Tab::default().load();
    replace(&mut document, "abcd");
    type_at(&mut document, 3, 3, "x");
    let entry = document.shown().unwrap();
    assert_eq!(entry.restore("abcd".into()), Some(state("abcxd")));
    assert_eq!(entry.restore("a".into()), None);
    assert_eq!(entry.restore("abé".into()), None);
}

#[test]
fn a_text_is_titled_by_its_first_function_or_line() {
    assert_eq!(entry::title_of("// note\nfunc.func private @f(%x: i1)"), "@f");
    assert_eq!(entry::title_of("\n  A bug report\nmore"), "A bug report");
    assert_eq!(entry::title_of(" \n"), "");
}
