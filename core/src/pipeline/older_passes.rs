//! Brings a pipeline that was written for an older MLIR to 22's passes, with a remark for each change.
//!
//! It works on the passes as they were written, before any is scheduled. What it adds is nested where it can run.

use super::options::{boolean, each_option};
use super::removed::{self, DEALLOCATE, FINALIZE_MEMREF, ONE_SHOT, Share, Successor};
use super::spelling::Written;
use super::syntax::ANY;
use super::{lacking, older_options};
use crate::diagnostic::{Reason, reason};
use crate::passes::{PASSES, lowers_later, place_on_road};

const EXPAND_VIEWS: &str = "expand-strided-metadata";
const ARITH_TO_LLVM: &str = "convert-arith-to-llvm";
const FUNC_TO_LLVM: &str = "convert-func-to-llvm";
const HIDE_LOOPS: [&str; 2] = ["convert-scf-to-openmp", "convert-scf-to-cf"];
const BOUNDARIES: &str = "bufferize-function-boundaries";
const COPY_FIRST: &str = "copy-before-write";

/// Passes that 22 still has, each with those that have taken over a part of its work.
const FORMER_DUTIES: &[(&str, &[&str])] =
    &[("tosa-to-linalg", &["tosa-to-tensor"]), (FUNC_TO_LLVM, &[ARITH_TO_LLVM, "convert-cf-to-llvm"])];

/// A pass that is yet to be scheduled.
#[derive(Clone)]
pub(super) struct Asked {
    pub written: Written,
    pub as_flag: bool,
    /// Whether the upgrade wrote it, so that its nest is no mistake of the user's.
    pub is_upgraded: bool,
}

impl Asked {
    fn name(&self) -> &str {
        &self.written.name
    }

    /// Another pass in this one's place, as a pipeline spells it.
    fn giving_way_to(&self, spelled: &str) -> Self {
        let (name, options) = spelled.trim_end_matches('}').split_once('{').unwrap_or((spelled, ""));
        let mut path = self.written.path.clone();
        // A pass on the whole module would find nothing to run on there.
        path.pop_if(|anchor| anchor == ANY);
        let written = Written { name: name.to_owned(), options: options.to_owned(), path };
        Self { written, as_flag: self.as_flag, is_upgraded: true }
    }

    fn has_switch(&self, switch: &str) -> bool {
        let mentions = each_option(&self.written.options).filter(|option| option.name == switch);
        mentions.last().is_some_and(|option| boolean(option.value) == Some(true))
    }

    /// Whether it may leave ops on tensors that an earlier bufferization has not seen.
    fn may_make_tensors(&self) -> bool {
        let name = self.name();
        let is_ours = PASSES.iter().any(|pass| pass.name == name) || name == DEALLOCATE;
        let is_lowering = name != "canonicalize" && place_on_road(name).is_some() && lowers_later(ONE_SHOT, name);
        is_lowering || (!is_ours && lacking::is_pass_of_mlir_22(name))
    }
}

/// `has_older_nests` is a further sign of the pipeline's age.
pub(super) fn upgrade(asked: &[Asked], has_older_nests: bool, remarks: &mut Vec<Reason>) -> Vec<Asked> {
    let mut upgrade = Upgrade::default();
    for (position, pass) in asked.iter().enumerate() {
        let later = &asked[position + 1..];
        match removed::successor(pass.name()) {
            Some(Successor::OneShot(share)) => upgrade.bufferize(pass, share),
            Some(Successor::Passes([FINALIZE_MEMREF])) => upgrade.convert_buffers(pass, later),
            Some(Successor::Passes(successors @ [DEALLOCATE, ..])) => upgrade.free_buffers(pass, successors),
            Some(Successor::Passes(successors)) => upgrade.replace(pass, successors),
            Some(Successor::None) | None => upgrade.push(pass.clone()),
        }
    }
    upgrade.end_bufferization();
    upgrade.restore_freeing();
    // Whether a pass is meant as it once was shows only in the company that it keeps.
    if has_older_nests || !upgrade.remarks.is_empty() {
        upgrade.restore_former_duties();
    }
    remarks.append(&mut upgrade.remarks);
    upgrade.passes
}

#[derive(Default)]
struct Upgrade {
    passes: Vec<Asked>,
    remarks: Vec<Reason>,
    bufferization: Option<Bufferization>,
    /// Whether a `one-shot-bufferize` was told to free its buffers.
    owes_freeing: bool,
}

/// The latest `one-shot-bufferize`, while it can do the work of the former passes that follow it.
struct Bufferization {
    position: usize,
    stands_for: Vec<(String, Share)>,
}

impl Upgrade {
    fn push(&mut self, mut pass: Asked) {
        if pass.name() == ONE_SHOT || pass.may_make_tensors() {
            self.end_bufferization();
        }
        if pass.name() == ONE_SHOT {
            self.bufferization = Some(Bufferization { position: self.passes.len(), stands_for: Vec::new() });
        }
        if let Some(older) = older_options::upgrade(pass.name(), &pass.written.options) {
            self.passes.extend(older.pass_before.map(|before| pass.giving_way_to(before)));
            self.remarks.extend(older.reasons.into_iter().map(|reason| reason.after("upgraded an option: ")));
            pass.written.options = older.options;
            self.owes_freeing |= older.frees_buffers;
        }
        self.passes.push(pass);
    }

    fn replace(&mut self, pass: &Asked, successors: &[&str]) {
        let mut passes: Vec<_> = successors.iter().map(|successor| pass.giving_way_to(successor)).collect();
        passes.iter_mut().rev().take(1).for_each(|last| last.written.options.clone_from(&pass.written.options));
        self.tell_replaced(pass.name(), &successors.join(", "));
        passes.into_iter().for_each(|pass| self.push(pass));
    }

    fn tell_replaced(&mut self, removed: &str, successors: &str) {
        let remark = reason!("upgraded {removed}, which MLIR has removed, to {successors}");
        self.remarks.push(remark.note("mlir-opt 22 would refuse this pipeline"));
    }

    /// Ownership cannot be followed through OpenMP's loops or through loops of branches, so it goes before those are made.
    fn free_buffers(&mut self, pass: &Asked, successors: &[&str]) {
        let since = self.passes.iter().rposition(|pass| pass.name() == ONE_SHOT).unwrap_or(0);
        let hides_loops = |&position: &usize| HIDE_LOOPS.contains(&self.passes[position].name());
        let Some(position) = (since..self.passes.len()).find(hides_loops) else {
            return self.replace(pass, successors);
        };
        let placed = format!("{}, which run before {}", successors.join(", "), self.passes[position].name());
        self.tell_replaced(pass.name(), &placed);
        self.passes.splice(position..position, successors.iter().map(|successor| pass.giving_way_to(successor)));
    }

    /// The former passes also converted views of buffers, which 22 wants expanded first.
    fn convert_buffers(&mut self, pass: &Asked, later: &[Asked]) {
        let converts_buffers = |pass: &Asked| {
            pass.name() == FINALIZE_MEMREF
                || removed::successor(pass.name()) == Some(Successor::Passes(&[FINALIZE_MEMREF]))
        };
        if pass.name() == "convert-linalg-to-llvm" && later.iter().any(converts_buffers) {
            let remark = reason!("left out {}, which MLIR has removed: a later pass does all its work", pass.name());
            return self.remarks.push(remark);
        }
        let converts_arith = |pass: &Asked| [ARITH_TO_LLVM, FUNC_TO_LLVM, "convert-std-to-llvm"].contains(&pass.name());
        let successors: &[&str] = if self.passes.iter().any(|pass| pass.name() == EXPAND_VIEWS) {
            &[FINALIZE_MEMREF]
        } else if self.passes.iter().any(converts_arith) && !later.iter().any(converts_arith) {
            &[EXPAND_VIEWS, "lower-affine", ARITH_TO_LLVM, FINALIZE_MEMREF]
        } else {
            &[EXPAND_VIEWS, "lower-affine", FINALIZE_MEMREF]
        };
        self.replace(pass, successors);
    }

    /// One pass now does the work of the whole family, and stands where the first of them stood: what follows a
    /// `linalg-bufferize` needs its buffers.
    fn bufferize(&mut self, pass: &Asked, share: Share) {
        if self.bufferization.is_none() {
            self.push(pass.giving_way_to(ONE_SHOT));
        }
        self.bufferization.iter_mut().for_each(|open| open.stands_for.push((pass.name().to_owned(), share)));
    }

    fn end_bufferization(&mut self) {
        let Some(Bufferization { position, stands_for }) = self.bufferization.take() else { return };
        let Some(pass) = self.passes.get_mut(position).filter(|_| !stands_for.is_empty()) else { return };
        let has = |wanted| stands_for.iter().any(|&(_, share)| share == wanted);
        let mut options = Vec::new();
        if pass.is_upgraded {
            // As the former passes did, which never wrote to an argument, and left the ops of other dialects alone.
            options
                .push("allow-return-allocs-from-loops copy-before-write unknown-type-conversion=identity-layout-map");
            options.extend((!has(Share::Finalizing)).then_some("allow-unknown-ops"));
        }
        let gains_boundaries = has(Share::Boundaries) && !pass.has_switch(BOUNDARIES);
        if gains_boundaries {
            // Without this it would now write to the buffers of arguments, which were tensors to it.
            options.extend((!pass.is_upgraded && !pass.has_switch(COPY_FIRST)).then_some(COPY_FIRST));
            options.extend([BOUNDARIES, "function-boundary-type-conversion=identity-layout-map"]);
        }
        pass.written.options = format!("{} {}", pass.written.options, options.join(" ")).trim().to_owned();

        let names = lacking::listed(stands_for.iter().map(|(name, _)| name.as_str()));
        let spelled = format!("{ONE_SHOT}{{{}}}", pass.written.options);
        if pass.is_upgraded {
            return self.tell_replaced(&names, &spelled);
        }
        let remark = reason!("left out {names}, which MLIR has removed: the earlier {ONE_SHOT} does that work");
        self.remarks.push(match gains_boundaries {
            true => remark.note(format!("it runs as {spelled}")),
            false => remark,
        });
    }

    /// While functions return tensors, what they return would be freed too. So that has to wait for their boundaries.
    fn restore_freeing(&mut self) {
        let last = self.passes.iter().rposition(|pass| pass.name() == ONE_SHOT);
        let Some(position) = last.filter(|_| self.owes_freeing) else { return };
        let frees = |pass: &Asked| [DEALLOCATE, "ownership-based-buffer-deallocation"].contains(&pass.name());
        if self.passes[position].has_switch(BOUNDARIES) && !self.passes[position..].iter().any(frees) {
            let heirs = [DEALLOCATE, "convert-bufferization-to-memref"];
            let added = heirs.map(|heir| self.passes[position].giving_way_to(heir));
            self.passes.splice(position + 1..position + 1, added);
            self.remarks.push(reason!("added {} after {ONE_SHOT}, which once did that work too", heirs.join(", ")));
        }
    }

    fn restore_former_duties(&mut self) {
        for &(name, heirs) in FORMER_DUTIES {
            let Some(position) = self.passes.iter().rposition(|pass| pass.name() == name) else { continue };
            let is_absent = |heir: &&str| self.passes[position..].iter().all(|pass| pass.name() != *heir);
            let absent: Vec<_> = heirs.iter().copied().filter(is_absent).collect();
            if absent.is_empty() {
                continue;
            }
            let added: Vec<_> = absent.iter().map(|heir| self.passes[position].giving_way_to(heir)).collect();
            self.passes.splice(position + 1..position + 1, added);
            let remark = reason!("added {} after {name}, which once did that work too", absent.join(", "));
            self.remarks.push(remark.note("the pipeline is written for an older MLIR"));
        }
    }
}
