//! The page in the browser: it draws the library's models, and carries out their effects.
//!
//! None of the compiler is linked here. Whatever is on screen is asked of the worker.

mod address;
mod app;
mod browser;
mod clipboard;
mod conversion;
mod course;
mod editor;
mod offline;
mod preferences;
mod reload;
mod root;
mod services;
mod sharing;
mod shortcuts;
mod store;
mod view;
mod worker;

fn main() {
    preferences::restore_theme();
    yew::Renderer::<root::Root>::new().render();
}
