//! A file that is cut, changed or made to be costly gets a message or a text, and never a crash.

use crate::common::{Needs, Outcome};
use crate::writing::{BYTECODE, MLIR_22, SAMPLER, opened, written};
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    let nothing = Needs::of(&[]);
    let mut trials = vec![
        nothing.trial("costly_attributes_meet_a_limit", costly_attributes_meet_a_limit),
        nothing.trial("stated_counts_are_checked_first", stated_counts_are_checked_first),
        Needs::of(&[MLIR_22])
            .trial("other_producers_must_give_a_valid_module", other_producers_must_give_a_valid_module),
    ];
    for tool in [MLIR_22, "tosa-opt"] {
        trials.push(Needs::of(&[tool]).trial(format!("damage_is_survived/{tool}"), move || damage_is_survived(tool)));
    }
    trials
}

fn damage_is_survived(tool: &str) -> Outcome {
    let file = written(tool, &[BYTECODE], SAMPLER)?;
    opened(&file)?;
    for length in 4..file.len() {
        assert!(opened(&file[..length]).is_err_and(|refusal| refusal.contains("cut short")), "cut at {length}");
    }
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..500 {
        let mut changed = file.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(4..file.len());
            changed[at] =
                [0, random.u8(..), file[at].wrapping_add(2), file[at] ^ 1 << random.u8(..8)][random.usize(..4)];
        }
        refused += usize::from(opened(&changed).is_err());
    }
    assert!((1..500).contains(&refused));
    Ok(())
}

/// In the longest form, which any number may take.
fn numbers(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| [0].into_iter().chain(number.to_le_bytes())).collect()
}

/// A file of version 0 with these builtin attributes, and one op that has the first for its location.
fn file_with(attributes: &[Vec<u64>]) -> Vec<u8> {
    let count = attributes.len() as u64;
    let sizes = attributes.iter().map(|attribute| (9 * attribute.len() as u64) << 1 | 1);
    let sections = [
        [numbers(&[1, 8]), b"builtin\0".to_vec()].concat(),
        numbers(&[1, 0, 0, 1, 0]),
        numbers(&attributes.concat()),
        numbers(&[count, 0, 0, count].into_iter().chain(sizes).collect::<Vec<_>>()),
        [numbers(&[1 << 1, 0]), vec![0], numbers(&[0])].concat(),
    ];
    let sections = (0..).zip(sections).flat_map(|(id, data)| [vec![id], numbers(&[data.len() as u64]), data].concat());
    b"ML\xefR\x01test\0".iter().copied().chain(sections).collect()
}

const ARRAY: u64 = 0;
const UNIT: u64 = 7;

fn refusal_of(attributes: &[Vec<u64>]) -> Result<String, &'static str> {
    opened(&file_with(attributes)).err().ok_or("it was read")
}

fn costly_attributes_meet_a_limit() -> Outcome {
    assert!(refusal_of(&[vec![ARRAY, 1, 0]])?.contains("holds itself, or nests deeper than the limit of 256"));
    let doubling: Vec<_> = (1..64).map(|next| vec![ARRAY, 2, next, next]).chain([vec![UNIT]]).collect();
    assert!(refusal_of(&doubling)?.contains("expand to more than the limit of 512 MiB"));
    Ok(())
}

fn stated_counts_are_checked_first() -> Outcome {
    assert!(refusal_of(&[vec![ARRAY, u64::MAX, 0]])?.contains("more items than there are bytes left"));
    assert!(refusal_of(&[vec![ARRAY, 1, u64::MAX]])?.contains("past the end of its table"));
    Ok(())
}

fn other_producers_must_give_a_valid_module() -> Outcome {
    let renamed = |source| -> std::io::Result<_> {
        let mut file =
            written(MLIR_22, &[BYTECODE, "--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0"], source)?;
        file[5..9].copy_from_slice(b"Ours");
        Ok(opened(&file))
    };
    assert!(renamed("func.func @f() { return }")?.is_ok());
    let refusal = renamed("func.func @f() -> i1 { return }")?.err().ok_or("it was read")?;
    assert!(refusal.contains("'Ours22.") && refusal.contains("no valid module"), "{refusal}");
    Ok(())
}
