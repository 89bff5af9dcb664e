//! The root component. It has no state of its own, and draws the app's whenever that has changed.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use stepdown_web::page::navigation::Event::Navigated;
use yew::prelude::*;

use crate::app::App;
use crate::{shortcuts, view};

pub struct Root {
    app: Rc<RefCell<App>>,
    _listeners: [EventListener; 3],
}

impl Component for Root {
    /// The app has changed.
    type Message = ();
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let app = App::new(context.link().callback(|()| ()));
        let navigated = app.borrow().services.on(|| Navigated);
        navigated.emit(());
        let popstate = EventListener::new(&window(), "popstate", move |_| navigated.emit(()));
        let print = view::handout::listen_for_print(&app.borrow().services);
        Self { app, _listeners: [popstate, print, shortcuts::listen_for_undo()] }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let App { page, services, editor, course, .. } = &*self.app.borrow();
        view::page(page, services, editor, course.pane(page, services))
    }
}
