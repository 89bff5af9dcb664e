//! Tells the answer that a model waits for from the answers to what it asked before.
//!
//! Nothing that has been asked of the worker or the browser can be taken back. So the question carries a ticket, the answer
//! brings it back, and to cancel is to stop honouring it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket(u32);

/// At most one piece of work that is under way, with what its model must remember of it.
pub struct Pending<T> {
    latest: Ticket,
    work: Option<T>,
}

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self { latest: Ticket(0), work: None }
    }
}

impl<T> Pending<T> {
    /// Supersedes what was under way.
    pub fn start(&mut self, work: T) -> Ticket {
        (self.latest, self.work) = (Ticket(self.latest.0.wrapping_add(1)), Some(work));
        self.latest
    }

    pub fn cancel(&mut self) {
        self.work = None;
    }

    pub fn current(&self) -> Option<&T> {
        self.work.as_ref()
    }

    /// The work, if the ticket is still good.
    pub fn get_mut(&mut self, ticket: Ticket) -> Option<&mut T> {
        self.work.as_mut().filter(|_| ticket == self.latest)
    }

    /// Ends the work, if the ticket is still good.
    pub fn finish(&mut self, ticket: Ticket) -> Option<T> {
        self.work.take_if(|_| ticket == self.latest)
    }
}
