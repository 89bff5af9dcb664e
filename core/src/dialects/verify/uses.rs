//! Checks that every use within one isolated op can see its value.

use super::findings::Findings;
use super::own::blame;
use super::scope::Scope;
use crate::diagnostic::{Result, reason, refuse};
use crate::ir::{Block, Def, Dominance, Marks, Op, OpView, Region, Traits, ValueView};

#[derive(Default)]
pub struct Uses {
    passed: Marks<Op>,
    /// The blocks around the op that is being checked, outermost first.
    path: Vec<Level>,
}

struct Level {
    region: Region,
    block: Block,
    /// Present where the region has several blocks.
    dominance: Option<Box<Dominance>>,
    /// Whether the order of the block's ops counts for nothing: in a graph, and where control never gets.
    unordered: bool,
}

impl Uses {
    pub fn check_within(&mut self, owner: OpView, scope: Scope, isolated: OpView, findings: &mut Findings) -> Result {
        let module = owner.module;
        for &region in owner.regions() {
            let blocks = module.blocks(region);
            let mut dominance = (blocks.len() > 1).then(|| Box::new(Dominance::of(module, region)));
            for &block in blocks.iter().filter(|&&block| scope.has(block)) {
                let unordered = match &dominance {
                    Some(dominance) => !dominance.reaches(block),
                    None => owner.holds_graph(),
                };
                self.path.push(Level { region, block, dominance, unordered });
                for op in module.ops_in(block) {
                    scope.within(op).map_or(Ok(()), |scope| self.check_op(op, scope, isolated, findings))?;
                    self.passed.insert(op.id);
                }
                dominance = self.path.pop().and_then(|level| level.dominance);
            }
        }
        Ok(())
    }

    fn check_op(&mut self, op: OpView, scope: Scope, isolated: OpView, findings: &mut Findings) -> Result {
        if let Err(reason) = op.operands().try_for_each(|operand| self.check_use(operand, isolated))
            && !findings.doubts(op)
        {
            findings.add(op, blame(op, reason))?;
        }
        if !op.regions().is_empty() && !op.has(Traits::ISOLATED) {
            self.check_within(op, scope, isolated, findings)?;
        }
        Ok(())
    }

    fn check_use(&self, value: ValueView, isolated: OpView) -> Result {
        let Some(home) = value.block() else { refuse!(Dominance, "{} no longer exists", value.role()) };
        let region = value.module.region_of(home);
        let Some(level) = self.path.iter().rev().find(|level| Some(level.region) == region) else {
            refuse!(
                Dominance,
                "{} is defined where it cannot be seen from here, within '{}'",
                value.role(),
                isolated.name()
            )
        };
        let visible = match (value.def(), &level.dominance) {
            (_, Some(dominance)) if home != level.block => dominance.dominates(home, level.block),
            (Def::Result(op, _), _) => level.unordered || self.passed.contains(op),
            _ => true,
        };
        if visible {
            return Ok(());
        }
        let early = reason!(Dominance, "{} is used before it is defined", value.role());
        Err(value.loc().into_iter().fold(early, |early, loc| early.label(loc.span, "its definition")))
    }
}
