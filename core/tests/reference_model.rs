//! Holds the interpreter against Arm's TOSA reference model, where PyPI's `tosa-tools` is on the `PATH`.
//!
//! It compares the file tests of the TOSA ops, and the complete models among the examples. `TOSA_MODELS=FOLDER` adds
//! the complete models under that folder. Integers must be equal, and floats within [`TOLERANCE`].

mod common;

use common::Needs;
use libtest_mimic::{Arguments, Failed};
use npyz::NpyFile;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// As a share of the largest finite magnitude in the result: sums of floats may be taken in any order.
const TOLERANCE: f64 = 1e-5;
const OURS: &str = env!("CARGO_BIN_EXE_stepdown-opt");
/// The file tests whose programs have no results by TOSA 1.0.
const NOT_TOSA: [&str; 2] = ["undefined", "extensions"];
/// The same for the examples of the op reference: ops of MLIR's own, and ops of the draft of TOSA 1.1.
const NOT_TOSA_OPS: [&str; 4] = ["tosa.apply_scale", "tosa.custom", "_block_scaled", "tosa.exp2_shape"];
/// A negative base has no power, and zero is no divisor.
const NEED_POSITIVE_ARGUMENTS: [&str; 2] = ["tosa.pow", "tosa.intdiv"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let needs = Needs::of(&["tosa-translate", "tosa_reference_model"]);
    let mut folders = vec![("ops", root.join("tests/files/run/tosa")), ("examples", root.join("static/examples"))];
    folders.extend(std::env::var_os("TOSA_MODELS").map(|folder| ("models", folder.into())));
    let mut trials = Vec::new();
    for (group, folder) in folders {
        for path in programs_under(&folder)? {
            let (stem, text) = (path.file_stem().unwrap_or_default().to_string_lossy(), fs::read_to_string(&path)?);
            let is_complete = !text.contains("__elided__") && !stem.ends_with("_elided");
            let has_results = |(_, part): &(usize, &str)| {
                let op = part.lines().find(|line| line.starts_with("// OP:"));
                let is_outside = op.is_some_and(|op| NOT_TOSA_OPS.iter().any(|name| op.contains(name)));
                is_complete && !NOT_TOSA.contains(&&*stem) && !is_outside
            };
            for (index, part) in text.split("// -----").enumerate().filter(has_results) {
                let (name, part) = (format!("{group}-{stem}-{index}"), part.to_owned());
                let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&name);
                trials.push(needs.trial(name, move || compare(&part, &scratch)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn programs_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("crashes") {
            programs.extend(programs_under(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "mlir") {
            programs.push(path);
        }
    }
    programs.sort();
    Ok(programs)
}

fn run(folder: &Path, tool: &str, flags: &[String]) -> Result<String, Failed> {
    let output = Command::new(tool).args(flags).current_dir(folder).output()?;
    if !output.status.success() {
        let errors: String = String::from_utf8_lossy(&output.stderr).chars().take(600).collect();
        return Err(format!("{tool} failed: {errors}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}

/// The sizes and the element type of `tensor<2x3xf32>`, without its brackets.
fn sizes_and_element(ty: &str) -> Result<(Vec<u64>, &str), Failed> {
    let mut parts: Vec<_> = ty.split('x').collect();
    let element = parts.pop().ok_or("an empty type")?;
    Ok((parts.into_iter().map(str::parse).collect::<Result<_, _>>()?, element))
}

/// Gives the bytes of the elements. The reference model misreads the headers that `npyz` writes, so this spells its own.
fn write_random(path: &Path, ty: &str, positive: bool, random: &mut fastrand::Rng) -> Result<Vec<u8>, Failed> {
    let (shape, element) = sizes_and_element(ty)?;
    let (dtype, next): (_, fn(&mut fastrand::Rng) -> Vec<u8>) = match element {
        "f32" if positive => ("<f4", |random| (random.f32() + 0.5).to_le_bytes().into()),
        "i32" if positive => ("<i4", |random| random.i32(1..100).to_le_bytes().into()),
        "i1" => ("|b1", |random| vec![random.u8(..2)]),
        "f32" => ("<f4", |random| (random.f32() * 2.0 - 1.0).to_le_bytes().into()),
        "i8" => ("|i1", |random| vec![random.u8(..)]),
        "ui8" => ("|u1", |random| vec![random.u8(..)]),
        // Models take these as tokens and as masks.
        "i32" => ("<i4", |random| random.i32(0..2).to_le_bytes().into()),
        _ => return Err(format!("there are no random values for {ty}").into()),
    };
    let sizes =
        shape.iter().map(u64::to_string).collect::<Vec<_>>().join(", ") + if shape.len() == 1 { "," } else { "" };
    let header = format!("{:117}\n", format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sizes}), }}"));
    let data: Vec<_> = (0..shape.iter().product()).flat_map(|_: u64| next(random)).collect();
    let length = u16::try_from(header.len())?.to_le_bytes();
    fs::write(path, [&b"\x93NUMPY\x01\x00"[..], &length, header.as_bytes(), &data].concat())?;
    Ok(data)
}

/// Gives each nested block its own copy of the function's constants and arguments, since TOSA's graphs capture nothing.
fn with_local_constants(generic: &str, arguments: &[String]) -> String {
    let constants = generic.lines().filter(|line| line.starts_with("    %") && line.contains("= \"tosa.const"));
    let constants: Vec<_> = constants
        .chain(arguments.iter().map(String::as_str))
        .filter_map(|line| line.trim().split_once(" = "))
        .collect();
    let mut lines = Vec::new();
    for line in generic.lines() {
        let mut line = line.to_owned();
        if line.starts_with("      ") {
            for (name, definition) in &constants {
                let local = format!("%local{}", lines.len());
                let renamed = [",", ")"]
                    .iter()
                    .fold(line.clone(), |line, end| line.replace(&format!("{name}{end}"), &format!("{local}{end}")));
                if renamed != line {
                    lines.push(format!("{local} = {definition}"));
                    line = renamed;
                }
            }
        }
        lines.push(line);
    }
    lines.join("\n")
}

/// The sizes and the elements of a result of the reference model.
fn read_theirs(path: &Path) -> Result<(Vec<u64>, Vec<f64>), Failed> {
    let bytes = fs::read(path)?;
    let file = NpyFile::new(&bytes[..])?;
    let shape = file.shape().to_vec();
    fn all<T: npyz::Deserialize + Into<f64>>(file: NpyFile<&[u8]>) -> std::io::Result<Vec<f64>> {
        Ok(file.into_vec::<T>()?.into_iter().map(Into::into).collect())
    }
    let elements = match file.dtype().descr().trim_matches(['\'', '<', '|']) {
        "b1" => all::<bool>(file)?,
        "i1" => all::<i8>(file)?,
        "i4" => all::<i32>(file)?,
        "f4" => all::<f32>(file)?,
        "f2" => {
            let data = &bytes[bytes.len() - 2 * usize::try_from(file.len())?..];
            data.chunks(2).map(|pair| half(u16::from_le_bytes([pair[0], pair[1]]))).collect()
        }
        other => return Err(format!("the reference model gave elements of type {other}").into()),
    };
    Ok((shape, elements))
}

/// The f16 with these bits: its fields, moved into an f32, lack only the difference of the two biases.
fn half(bits: u16) -> f64 {
    let sign_and_fields = u32::from(bits & 0x8000) << 16 | u32::from(bits & 0x7fff) << 13;
    let top = if bits & 0x7c00 == 0x7c00 { 0x7f80_0000 } else { 0 };
    f64::from(f32::from_bits(sign_and_fields | top)) * 2f64.powi(127 - 15)
}

/// An element as `--run` prints it.
fn read_ours(word: &str, element: &str) -> Result<f64, Failed> {
    Ok(match (word.strip_prefix("0x"), element) {
        (Some(digits), "f16") => half(u16::from_str_radix(digits, 16)?),
        (Some(digits), _) => f32::from_bits(u32::from_str_radix(digits, 16)?).into(),
        (None, "i1") => word.parse::<bool>()?.into(),
        _ => word.parse()?,
    })
}

fn compare_result(line: &str, theirs: &Path) -> Result<(), Failed> {
    let (elements, ty) = line.trim_start_matches("dense<").split_once("> : tensor<").ok_or("not a tensor")?;
    let (shape, element) = sizes_and_element(ty.trim_end_matches('>'))?;
    let words = elements.split(['[', ']', ',', ' ']).filter(|word| !word.is_empty());
    let ours = words.map(|word| read_ours(word, element)).collect::<Result<Vec<_>, _>>()?;
    let (their_shape, mut theirs) = read_theirs(theirs)?;
    if element == "ui8" {
        theirs.iter_mut().for_each(|signless| *signless = signless.rem_euclid(256.0));
    }
    assert_eq!((shape, ours.len()), (their_shape, theirs.len()));
    let largest = theirs.iter().filter(|x| x.is_finite()).fold(0.0, |largest, x| x.abs().max(largest));
    let allowed = if element.starts_with('f') { TOLERANCE * largest } else { 0.0 };
    let agree = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= allowed || (a.is_nan() && b.is_nan());
    match ours.iter().zip(&theirs).position(|pair| !agree(pair)) {
        Some(at) => Err(format!("element {at} of tensor<{ty} is {}, but should be {}", ours[at], theirs[at]).into()),
        None => Ok(()),
    }
}

/// The generic form, without what TOSA 1.0 lacks: a dynamic batch becomes 1, f64 becomes f32, and i64 arguments i32.
fn within_tosa(folder: &Path) -> Result<String, Failed> {
    let flags = words("ours.mlir --mlir-print-op-generic --tosa-narrow-f64-to-f32=aggressive-rewrite=true");
    let generic = run(folder, OURS, &flags)?;
    let settled = |line: &str| {
        let has_argument = line.contains("%arg") || line.contains("function_type");
        let line = if has_argument { line.replace("xi64>", "xi32>") } else { line.to_owned() };
        let types = line.rsplit_once(" : (").and_then(|(_, types)| types.split_once(") -> "));
        let (old, new) = match types {
            Some((from, to)) if from == to && line.contains("tosa.cast") => ("tosa.cast", "tosa.identity"),
            _ if line.contains("tosa.const_shape") && generic.contains("?x") => ("-1, ", "1, "),
            _ => ("", ""),
        };
        line.replace(old, new).replace("?x", "1x") + "\n"
    };
    Ok(generic.lines().map(settled).collect())
}

fn compare(program: &str, folder: &Path) -> Result<(), Failed> {
    _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder)?;
    fs::write(folder.join("ours.mlir"), program)?;
    let generic = within_tosa(folder)?;
    let (before, rest) = generic.split_once("function_type = (").ok_or("there is no function")?;
    let (signature, rest) = rest.split_once("sym_name = \"").ok_or("the function has no name")?;
    let (_, after) = rest.split_once('"').ok_or("the name does not end")?;

    let (mut flags, mut random) = (words("ours.mlir --run"), fastrand::Rng::with_seed(1));
    let types = signature.split(") -> ").next().unwrap_or_default().split("tensor<").skip(1);
    let positive = NEED_POSITIVE_ARGUMENTS.iter().any(|op| program.contains(&format!("// OP: {op}\n")));
    let (mut inputs, mut arguments) = (Vec::new(), Vec::new());
    for (index, ty) in types.map(|ty| ty.trim_end_matches(['>', ',', ' '])).enumerate() {
        let name = format!("TosaInput_{index}");
        let file = folder.join(format!("{name}.npy"));
        let data = write_random(&file, ty, positive, &mut random)?;
        let values = format!("dense<\"0x{}\"> : tensor<{ty}>", faster_hex::hex_string(&data));
        arguments.push(format!("%arg{index} = \"tosa.const\"() <{{values = {values}}}> : () -> tensor<{ty}>"));
        flags.push(format!("--input={index}={name}.npy"));
        inputs.push(name);
    }
    let main = format!("{before}function_type = ({signature}sym_name = \"main\"{after}");
    fs::write(folder.join("theirs.mlir"), with_local_constants(&main, &arguments).replace("ui8", "i8"))?;
    run(folder, "tosa-translate", &words("--serialize theirs.mlir -o graph.tosa"))?;

    let results = run(folder, OURS, &flags)?;
    let outputs: Vec<_> = (0..results.lines().count()).map(|index| format!("TosaOutput_{index}")).collect();
    assert!(!outputs.is_empty());

    let files = |names: &[String]| names.iter().map(|name| format!("{name}.npy")).collect::<Vec<_>>();
    let description = serde_json::json!({
        "tosa_file": "graph.tosa",
        "ifm_name": inputs,
        "ifm_file": files(&inputs),
        "ofm_name": outputs,
        "ofm_file": files(&outputs),
    });
    fs::write(folder.join("test.json"), description.to_string())?;
    run(folder, "tosa_reference_model", &words("--test_desc ./test.json --tosa_level NONE"))?;
    results.lines().zip(files(&outputs)).try_for_each(|(line, file)| compare_result(line, &folder.join(file)))
}
