//! The passes in order, each with a grip that the pointer or the arrow keys move.

use std::rc::Rc;

use gloo::utils::document;
use stepdown_core::engine::outline::PassInfo;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement, HtmlInputElement, ScrollLogicalPosition};
use yew::prelude::*;

use super::options::options;
use super::rows::{Edit, Row, RowId};
use crate::view::widgets::icon::{self, icon, icon_button};

const GRIP: &str = "M3.5 5h9M3.5 8h9M3.5 11h9";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub rows: Vec<Row>,
    pub catalog: Rc<[PassInfo]>,
    pub locked: bool,
    pub edit: Callback<Edit>,
}

pub enum Message {
    ToggleOptions(RowId),
    Grab(usize, PointerEvent),
    Pull(PointerEvent),
    Release,
    Cancel,
}

/// The rows stay in their order until the drop, since moving an element would end its capture of the pointer.
struct Drag {
    from: usize,
    to: usize,
    /// Both are measured from the top of the list, however it is scrolled.
    start_y: i32,
    y: i32,
}

#[derive(Default)]
pub struct List {
    element: NodeRef,
    with_options: Option<RowId>,
    drag: Option<Drag>,
}

impl Component for List {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let (rows, old) = (&context.props().rows, &old.rows);
        let first_change = rows.iter().zip(old).take_while(|(now, then)| now.id == then.id).count();
        if first_change < rows.len().max(old.len()) {
            let focused = document().active_element();
            let (nearest, added) = (first_change.min(rows.len().saturating_sub(1)), first_change == old.len());
            // Sooner than `rendered`, before which Yew may let in the next key.
            spawn_local(async move { follow(focused, nearest, added) });
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { rows, edit, locked, .. } = context.props();
        match message {
            Message::ToggleOptions(id) => self.with_options = (self.with_options != Some(id)).then_some(id),
            Message::Grab(_, event) if *locked || event.button() != 0 => return false,
            Message::Grab(from, event) => {
                let y = self.height_of(&event);
                self.drag = Some(Drag { from, to: from, start_y: y, y });
            }
            Message::Pull(event) => return self.pull(&event).is_some(),
            Message::Release => {
                if let Some(Drag { from, to, .. }) = self.drag.take().filter(|drag| drag.from != drag.to)
                    && let Some(row) = rows.get(from)
                {
                    edit.emit(Edit::MoveTo(row.id, to));
                }
            }
            Message::Cancel => self.drag = None,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { rows, locked, .. } = context.props();
        html! {
            <div class="builder-list" ref={&self.element} tabindex={locked.then_some("0")}>
                <fieldset disabled={*locked}>
                    <ol aria-label="Passes in order">
                        { for rows.iter().enumerate().map(|(index, row)| self.row(context, index, row)) }
                    </ol>
                </fieldset>
            </div>
        }
    }
}

impl List {
    fn height_of(&self, event: &PointerEvent) -> i32 {
        event.client_y() + self.element.cast::<Element>().map_or(0, |list| list.scroll_top())
    }

    fn pull(&mut self, event: &PointerEvent) -> Option<()> {
        self.drag.as_ref()?;
        // At the middle of the list, so that the pointer may stray sideways.
        let list = self.element.cast::<HtmlElement>()?;
        let x = list.offset_left() + list.offset_width() / 2;
        let under = document().element_from_point(x as f32, event.client_y() as f32);
        let row = under.and_then(|element| element.closest(".builder-row").ok()?);
        row.iter().for_each(reveal);
        let y = self.height_of(event);
        let drag = self.drag.as_mut()?;
        let place = row.and_then(|row| row.get_attribute("data-index")?.parse().ok());
        (drag.y, drag.to) = (y, place.unwrap_or(drag.to));
        Some(())
    }

    fn row(&self, context: &Context<Self>, index: usize, row: &Row) -> Html {
        let (Props { catalog, edit, .. }, link) = (context.props(), context.link());
        let (id, entry, name) = (row.id, &row.entry, &row.entry.name);
        let pass = catalog.iter().find(|pass| pass.name == *name);
        let doc = pass.map_or("Stepdown does not have this pass.", |pass| &pass.doc).to_owned();
        let has_options = !entry.settings.is_empty() || pass.is_some_and(|pass| !pass.options.is_empty());
        let shows_options = has_options && self.with_options == Some(id);
        let nest = entry.nest.as_ref().filter(|nest| !nest.is_empty()).map(|nest| nest.join(" › "));
        let dragged = self.drag.as_ref().filter(|drag| drag.from == index);
        let drop = self.drag.as_ref().filter(|drag| drag.to == index && drag.from != index);
        let switch = edit
            .reform(move |event: Event| Edit::Switch(id, event.target_unchecked_into::<HtmlInputElement>().checked()));
        html! {
            <li
                key={id}
                class={classes!("builder-row", (!entry.on).then_some("off"), dragged.map(|_| "dragged"))}
                style={dragged.map(|drag| format!("--pulled: {}px", drag.y - drag.start_y))}
                data-index={index.to_string()}
                data-drop={drop.map(|drag| if drag.to < drag.from { "before" } else { "after" })}
            >
                <div class="builder-line">
                    { grip(context, index, row) }
                    <label class="switch">
                        <input type="checkbox" aria-label={format!("Run {name}")} checked={entry.on} onchange={switch} />
                    </label>
                    <div class="builder-name">
                        <code>{ name }</code>
                        if !entry.settings.is_empty() {
                            <code class="builder-settings">{ entry.options() }</code>
                        }
                        <span title={doc.clone()}>{ doc }</span>
                    </div>
                    if let Some(nest) = nest {
                        <span class="builder-tag builder-nest" title={format!("Runs on each {nest}")}>{ nest }</span>
                    }
                    <div class="builder-more">
                        if has_options {
                            <button
                                aria-label={format!("Options of {name}")}
                                aria-expanded={shows_options.to_string()}
                                onclick={link.callback(move |_| Message::ToggleOptions(id))}
                            >
                                { "Options" }{ icon(icon::CHEVRON) }
                            </button>
                        } else if pass.is_some_and(|pass| !pass.parts.is_empty()) {
                            <button
                                aria-label={format!("Expand {name}")}
                                title="Replace it by its passes"
                                onclick={edit.reform(move |_| Edit::Expand(id))}
                            >
                                { "Expand" }
                            </button>
                        }
                    </div>
                    { icon_button(icon::CROSS, format!("Remove {name}"), edit.reform(move |_| Edit::Remove(id))) }
                </div>
                if shows_options {
                    { options(row, pass.map_or(&[], |pass| &pass.options), edit) }
                }
            </li>
        }
    }
}

fn grip(context: &Context<List>, index: usize, row: &Row) -> Html {
    let (link, id) = (context.link(), row.id);
    let (edit, cancel) = (context.props().edit.clone(), link.callback(|()| Message::Cancel));
    let onkeydown = move |event: KeyboardEvent| {
        edit.emit(match event.key().as_str() {
            "ArrowUp" => Edit::MoveBy(id, -1),
            "ArrowDown" => Edit::MoveBy(id, 1),
            "Home" => Edit::MoveTo(id, 0),
            "End" => Edit::MoveTo(id, usize::MAX),
            "Escape" => return cancel.emit(()),
            _ => return,
        });
        event.prevent_default();
    };
    let onpointerdown = link.callback(move |event: PointerEvent| {
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
        Message::Grab(index, event)
    });
    html! {
        <button
            class="icon-button builder-grip"
            aria-label={format!("Move {}", row.entry.name)}
            title="Drag, or press the up and down arrows"
            {onkeydown}
            {onpointerdown}
            onpointermove={link.callback(Message::Pull)}
            onpointerup={link.callback(|_| Message::Release)}
            onpointercancel={link.callback(|_| Message::Cancel)}
        >
            { icon(GRIP) }
        </button>
    }
}

/// Gives back the focus that a moved row has lost; that of a removed row goes to the nearest. Shows a row that was added.
fn follow(focused: Option<Element>, nearest: usize, added: bool) {
    let find = |selector: &str| document().query_selector(selector).ok().flatten();
    let grip = find(&format!(".builder-row[data-index='{nearest}'] .builder-grip"));
    grip.iter().filter(|_| added).for_each(reveal);
    let next = focused.filter(|focused| focused.is_connected()).or(grip).or_else(|| find(".builder-search input"));
    let _ = next.map(|next| next.unchecked_into::<HtmlElement>().focus());
}

fn reveal(element: &Element) {
    crate::browser::bring_into_view(element, ScrollLogicalPosition::Nearest);
}
