//! Finds ops in the reference by their names, by what frameworks call them, and by what they do.

use super::OpReference;

/// How well an op fits a search, from the best.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Name,
    OtherName,
    StartOfName,
    PartOfName,
    PartOfOtherName,
    Meaning,
}

const BEST_FIRST: [Fit; 6] =
    [Fit::Name, Fit::OtherName, Fit::StartOfName, Fit::PartOfName, Fit::PartOfOtherName, Fit::Meaning];

/// The entries that fit, from the best. All fit an empty search.
pub fn search<'e>(entries: &'e [OpReference], words: &str) -> Vec<&'e OpReference> {
    let fits: Vec<_> = entries.iter().map(|entry| (entry, fit(entry, words))).collect();
    let fitting = |wanted| fits.iter().filter(move |(_, fit)| *fit == Some(wanted)).map(|&(entry, _)| entry);
    BEST_FIRST.into_iter().flat_map(fitting).collect()
}

/// The entry that an address means: by its name, with or without `tosa.`, or else by a framework's.
pub fn named<'e>(entries: &'e [OpReference], name: &str) -> Option<&'e OpReference> {
    let fitting = |wanted| entries.iter().find(|entry| fit(entry, name) == Some(wanted));
    fitting(Fit::Name).or_else(|| fitting(Fit::OtherName))
}

fn fit(entry: &OpReference, words: &str) -> Option<Fit> {
    let (wanted, name) = (bare(words), bare(&entry.name));
    let other_names = || entry.other_names.iter().map(|other| bare(other));
    let is_described = || {
        let text = format!("{} {} {}", entry.name, entry.other_names.join(" "), entry.meaning).to_ascii_lowercase();
        words.to_ascii_lowercase().split_whitespace().all(|word| text.contains(word))
    };
    Some(match () {
        () if wanted.is_empty() => return is_described().then_some(Fit::Meaning),
        () if name == wanted => Fit::Name,
        () if other_names().any(|other| other == wanted) => Fit::OtherName,
        () if name.starts_with(&wanted) => Fit::StartOfName,
        () if name.contains(&wanted) => Fit::PartOfName,
        () if other_names().any(|other| other.contains(&wanted)) => Fit::PartOfOtherName,
        () => return is_described().then_some(Fit::Meaning),
    })
}

/// A name without its dialect or package, its case and its punctuation: `nn.MaxPool2d` is `tosa.max_pool2d`.
fn bare(name: &str) -> String {
    let own = name.rsplit_once('.').map_or(name, |(_, own)| own);
    own.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
