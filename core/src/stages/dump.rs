//! A module in a log, which is read when it is first needed and can be forgotten again. It gets the same handles each time.

use crate::diagnostic::{Reason, Severity};
use crate::import::dumps::text_of;
use crate::import::module::read_valid;
use crate::import::source::Source;
use crate::ir::Module;
use crate::pipeline::Settings;
use crate::text::Patchwork;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone)]
pub struct LazyDump {
    source: Rc<Source>,
    settings: Settings,
    patchwork: Patchwork,
    module: OnceCell<Rc<Module>>,
    /// Once it has been read: why it stays text, if it does.
    refusal: OnceCell<Option<(Severity, Reason)>>,
}

impl LazyDump {
    pub(super) fn new(source: Rc<Source>, settings: Settings, patchwork: Patchwork) -> Self {
        Self { source, settings, patchwork, module: OnceCell::new(), refusal: OnceCell::new() }
    }

    /// It is never read, for this reason.
    pub(super) fn only_text(self, why: Reason) -> Self {
        Self { refusal: Some((Severity::Remark, why)).into(), ..self }
    }

    pub fn module(&self) -> Option<&Rc<Module>> {
        if self.module.get().is_some() || self.refusal().is_some() {
            return self.module.get();
        }
        let (module, _) = read_valid(&self.source.text, self.patchwork.clone(), &self.settings);
        let first_error = module.as_ref().err().and_then(|errors| errors.first().cloned());
        // Advice is for a text that the user may edit.
        let remark = |error: Reason| error.without_advice(|_| true).after("this dump stays text, since ");
        self.refusal.get_or_init(|| first_error.map(|error| (Severity::Remark, remark(error))));
        module.ok().map(|module| self.module.get_or_init(|| Rc::new(module)))
    }

    /// It does not read the dump.
    pub fn refusal(&self) -> Option<&(Severity, Reason)> {
        self.refusal.get()?.as_ref()
    }

    /// As the log has it.
    pub fn text(&self) -> String {
        text_of(&self.source.text, &self.patchwork)
    }

    pub(super) fn bytes(&self) -> usize {
        self.patchwork.bytes()
    }

    /// The bytes of its text, if its module is in memory.
    pub(super) fn bytes_held(&self) -> Option<usize> {
        self.module.get().map(|_| self.bytes())
    }

    pub(super) fn forgotten(&self) -> Self {
        Self { module: OnceCell::new(), ..self.clone() }
    }
}
