//! The page. It holds what the user wrote, and asks the worker for whatever is on screen.

mod address;
mod browser;
mod catalog;
mod editor;
mod engine;
mod gallery;
mod notice;
mod offline;
mod page;
mod preferences;
mod shortcuts;
mod store;
mod view;

fn main() {
    preferences::restore_theme();
    yew::Renderer::<page::Page>::new().render();
}
