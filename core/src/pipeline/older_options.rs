//! Up to LLVM 21, `tosa-validate` took the target as options of its own. Now `tosa-attach-target` takes them.

use super::options::next_option;

/// TOSA had no extensions while its profiles were `bi`, `mi` and `mt`: these were part of them.
const FORMER_PARTS_OF_PROFILES: &str = "int16,int4,bf16,fft,variable,controlflow,doubleround,dynamic";

/// Today's options for `tosa-attach-target` and for `tosa-validate`, if `text` has any of the older ones.
pub(super) fn split_validation(mut text: &str) -> Option<[String; 2]> {
    let (mut target, mut own, mut predates_extensions) = (Vec::new(), Vec::new(), false);
    while let Some((name, value)) = next_option(&mut text) {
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
                profiles.sort_unstable_by(|a, b| b.cmp(a));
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
