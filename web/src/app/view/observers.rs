//! The browser's observers of an element. Each stops when it is dropped.

use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit, ResizeObserver};
use yew::Callback;

/// Reports whether an element is within `margin` of what `root` shows.
pub struct Nearness {
    observer: IntersectionObserver,
    _callback: Closure<dyn Fn(Vec<IntersectionObserverEntry>)>,
}

impl Nearness {
    pub fn watch(element: &Element, root: &Element, margin: &str, report: Callback<bool>) -> Option<Self> {
        let callback = Closure::<dyn Fn(_)>::new(move |entries: Vec<IntersectionObserverEntry>| {
            report.emit(entries.last().is_some_and(IntersectionObserverEntry::is_intersecting));
        });
        let options = IntersectionObserverInit::new();
        options.set_root(Some(root));
        options.set_root_margin(margin);
        let observer = IntersectionObserver::new_with_options(callback.as_ref().unchecked_ref(), &options).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Nearness {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Reports each change in an element's size.
pub struct Resizes {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Resizes {
    pub fn watch(element: &Element, report: Callback<()>) -> Option<Self> {
        let callback = Closure::<dyn Fn()>::new(move || report.emit(()));
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Resizes {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
