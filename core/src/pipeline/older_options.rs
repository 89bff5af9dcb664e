//! The options that passes took in older versions of MLIR, and what says the same today.

use super::options::{Mention, boolean, each_option};
use crate::diagnostic::{Reason, reason};
use crate::sorting::Sorting;

#[derive(Clone, Copy)]
enum Today {
    /// The same value, under this name.
    Named(&'static str),
    /// A switch that is now this setting.
    Setting(&'static str),
    /// A switch that is now a pass of its own, which runs first.
    PassBefore(&'static str),
    /// The switch by which bufferizing also freed the buffers.
    Freeing,
    /// Left out. The words say what happens without it.
    Gone(&'static str),
}

/// By the end of the pass's name, and the option's name.
const OPTIONS: &[(&str, &str, Today)] = &[
    ("affine-loop-fusion", "fusion-compute-tolerance", Today::Named("compute-tolerance")),
    ("affine-loop-fusion", "fusion-fast-mem-space", Today::Named("fast-mem-space")),
    ("affine-loop-fusion", "fusion-local-buf-threshold", Today::Named("local-buf-threshold")),
    ("affine-loop-fusion", "fusion-maximal", Today::Named("maximal")),
    ("affine-loop-unroll", "unroll-full", Today::Setting("unroll-factor=-1")),
    ("convert-func-to-llvm", "data-layout", Today::Gone("set-llvm-module-datalayout states the layout now")),
    ("convert-func-to-llvm", "emit-c-wrappers", Today::PassBefore("llvm-request-c-wrappers")),
    ("linalg-fold-unit-extent-dims", "fold-one-trip-loops-only", Today::Gone("operands lose their unit axes too")),
    ("one-shot-bufferize", "allow-return-allocs", Today::Named("allow-return-allocs-from-loops")),
    ("one-shot-bufferize", "create-deallocs", Today::Freeing),
    ("-to-llvm", "use-opaque-pointers", Today::Gone("every pointer is opaque")),
];

/// A pass's options in today's words.
pub(super) struct Upgraded {
    pub options: String,
    pub pass_before: Option<&'static str>,
    pub frees_buffers: bool,
    /// One for each older option.
    pub reasons: Vec<Reason>,
}

/// `None` if `text` has no older option of that pass.
pub(super) fn upgrade(pass: &str, text: &str) -> Option<Upgraded> {
    let (mut options, mut pass_before, mut reasons) = (Vec::new(), None, Vec::new());
    let mut frees_buffers = false;
    for Mention { name, value, typed } in each_option(text) {
        let Some(&(.., today)) = OPTIONS.iter().find(|(end, older, _)| pass.ends_with(end) && *older == name) else {
            options.push(typed.to_owned());
            continue;
        };
        let older = reason!("{pass} no longer has the option {name}");
        reasons.push(match (today, boolean(value)) {
            (Today::Named(new), _) => {
                options.push(typed.replacen(name, new, 1));
                older.help(format!("write {new} in its place"))
            }
            (Today::Setting(setting), Some(true)) => {
                options.push(setting.to_owned());
                older.help(format!("write {setting} in its place"))
            }
            (Today::PassBefore(first), Some(true)) => {
                pass_before = Some(first);
                older.help(format!("run {first} before it"))
            }
            (Today::Freeing, Some(true)) => {
                frees_buffers = true;
                older.help("run buffer-deallocation-pipeline once functions take and return buffers")
            }
            (Today::Setting(_) | Today::PassBefore(_) | Today::Freeing, Some(false)) => older.help("leave it out"),
            (Today::Setting(_) | Today::PassBefore(_) | Today::Freeing, None) => {
                options.push(typed.to_owned());
                continue;
            }
            (Today::Gone(consequence), _) => older.note(consequence).help("leave it out"),
        });
    }
    (!reasons.is_empty()).then(|| Upgraded { options: options.join(" "), pass_before, frees_buffers, reasons })
}

/// TOSA had no extensions while its profiles were `bi`, `mi` and `mt`: these were part of them.
const FORMER_PARTS_OF_PROFILES: &str = "int16,int4,bf16,fft,variable,controlflow,doubleround,dynamic";

/// Up to LLVM 21, `tosa-validate` took the target as options of its own. This gives today's options for
/// `tosa-attach-target` and for `tosa-validate`, if `text` has any of those.
pub(super) fn split_validation(text: &str) -> Option<[String; 2]> {
    let (mut target, mut own, mut predates_extensions) = (Vec::new(), Vec::new(), false);
    for Mention { name, value, .. } in each_option(text) {
        let words = value.split(',').map(str::trim).filter(|&word| word != "none");
        match name {
            "level" => target.push(format!("level={value}")),
            "extension" => target.push(format!("extensions={}", words.collect::<Vec<_>>().join(","))),
            "profile" => {
                let mut profiles = Vec::new();
                for word in words {
                    let now: &[&str] = match word {
                        "bi" => &["pro_int"],
                        "mi" | "mt" | "undefined" => &["pro_int", "pro_fp"],
                        _ => &[word],
                    };
                    predates_extensions |= now != [word];
                    profiles.extend_from_slice(now);
                }
                profiles.order_by(|a, b| b.cmp(a));
                profiles.dedup();
                target.push(format!("profiles={}", profiles.join(",")));
            }
            _ if value.is_empty() => own.push(name.to_owned()),
            _ => own.push(format!("{name}={value}")),
        }
    }
    if predates_extensions && !target.iter().any(|option| option.starts_with("extensions=")) {
        target.push(format!("extensions={FORMER_PARTS_OF_PROFILES}"));
    }
    (!target.is_empty()).then(|| [target.join(" "), own.join(" ")])
}
