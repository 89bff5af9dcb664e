//! The page. It holds what the user wrote, and asks the worker for whatever is on screen.

mod browser;
mod catalog;
mod checking;
mod course;
mod editor;
mod engine;
mod gallery;
mod input;
mod offline;
mod page;
mod preferences;
mod reduce;
mod selection;
mod sharing;
mod shortcuts;
mod stages;
mod view;
mod workspace;

fn main() {
    preferences::restore_theme();
    yew::Renderer::<page::Page>::new().render();
}
