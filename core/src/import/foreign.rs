//! Models of other frameworks, known by their first bytes, each with the command that converts it to TOSA.

use crate::diagnostic::{Reason, reason};
use crate::pipeline::shell::quoted;
use memchr::memmem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    TfLite,
    Onnx,
    /// What `torch.export.save` writes, which is the one form of PyTorch's that holds a whole graph.
    TorchExport,
    /// What `torch.save` and `torch.jit.save` write.
    TorchArchive,
    /// What `torch.save` wrote before PyTorch 1.6.
    TorchPickle,
    Safetensors,
}

/// The first object of PyTorch's pickles: a number of ten bytes.
const TORCH_MAGIC: &[u8] = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

impl Foreign {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [_, _, _, 0, b'T', b'F', b'L', b'3', ..] => Some(Self::TfLite),
            // ONNX has no mark. Its protobuf opens with a small version, and then the key of one of the next seven fields.
            [0x08, 1..=31, 0x12 | 0x1a | 0x22 | 0x28 | 0x32 | 0x3a | 0x42, ..] => Some(Self::Onnx),
            [b'P', b'K', 3, 4, ..] => Self::of_zip(head),
            [0x80, ..] if memmem::find(head, TORCH_MAGIC).is_some() => Some(Self::TorchPickle),
            // The length of a header, and then that header as JSON.
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Some(Self::Safetensors),
            _ => None,
        }
    }

    /// Goes by the names of the archive's first entries.
    fn of_zip(head: &[u8]) -> Option<Self> {
        let has_any = |names: &[&str]| names.iter().any(|name| memmem::find(head, name.as_bytes()).is_some());
        let exported = ["/archive_format", "/data/weights/", "/data/sample_inputs/", "serialized_exported_program"];
        if has_any(&exported) {
            return Some(Self::TorchExport);
        }
        has_any(&["/data.pkl", "/data/0"]).then_some(Self::TorchArchive)
    }

    /// Why the file `name` is not read, and how to get one that is.
    pub(super) fn refusal(self, name: &str) -> Reason {
        let (kind, usual_name) = match self {
            Self::TfLite => ("a TensorFlow Lite model", "model.tflite"),
            Self::Onnx => ("an ONNX model", "model.onnx"),
            Self::TorchExport => ("a program that PyTorch exported", "model.pt2"),
            Self::TorchArchive => ("a PyTorch archive", "model.pt"),
            Self::TorchPickle => ("a PyTorch pickle", "model.pt"),
            Self::Safetensors => ("a safetensors file, with weights and no model", "model.safetensors"),
        };
        let file = match name {
            "<stdin>" => usual_name.to_owned(),
            _ if name.starts_with('-') => quoted(&format!("./{name}")),
            _ => quoted(name),
        };
        let help = match self {
            Self::TfLite => format!(
                "convert it with PyPI's tosa-converter-for-tflite: tosa-converter-for-tflite {file} --text -o model.mlir"
            ),
            Self::Onnx => format!(
                "convert it with torch-mlir: torch-mlir-import-onnx {file} | torch-mlir-opt \
                 --torch-onnx-to-torch-backend-pipeline --torch-backend-to-tosa-backend-pipeline -o model.mlir"
            ),
            Self::TorchExport => format!("convert it with torch-mlir: {}", export_command(&file)),
            Self::TorchArchive | Self::TorchPickle | Self::Safetensors => format!(
                "load it into its model in Python, call torch.export.save(torch.export.export(model, inputs), \
                 \"model.pt2\"), and convert that with torch-mlir: {}",
                export_command("model.pt2")
            ),
        };
        reason!("{name} is {kind}; Stepdown reads TOSA").help(help)
    }
}

/// The file is an argument, so that its name is never read as Python.
fn export_command(file: &str) -> String {
    format!(
        "python -c 'import sys, torch; from torch_mlir import fx; \
         print(fx.export_and_import(torch.export.load(sys.argv[1]), output_type=\"tosa\"))' {file} > model.mlir"
    )
}
