//! The examples and the preset pipelines. Adding either is adding a row; the browser tests run every row.

use stepdown_core::engine::link::State;
use stepdown_core::engine::presets::{OUT_OF_TOSA, TO_LINALG, TO_LLVM, TO_LOOPS};

pub struct Preset {
    pub title: &'static str,
    pub summary: &'static str,
    pub pipeline: &'static str,
}

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    /// In static/examples/, from where it is fetched when chosen.
    pub file: &'static str,
    pub pipeline: &'static str,
}

pub const PRESETS: &[Preset] = &[
    Preset {
        title: "TOSA to Linalg",
        summary: "The four main conversions, enough for most float networks",
        pipeline: TO_LINALG,
    },
    Preset {
        title: "Out of TOSA",
        summary: "Every conversion in an order that works, then clean-up",
        pipeline: OUT_OF_TOSA,
    },
    Preset { title: "To loops", summary: "Out of TOSA, then fusion, buffers and plain loops", pipeline: TO_LOOPS },
    Preset {
        title: "To LLVM",
        summary: "The whole way to the LLVM dialect, with the buffers freed",
        pipeline: TO_LLVM,
    },
    Preset {
        title: "MLIR's own pipeline",
        summary: "tosa-to-linalg-pipeline, which leaves constants, reshapes and pads in TOSA",
        pipeline: "builtin.module(tosa-to-linalg-pipeline)",
    },
    Preset {
        title: "Named ops only",
        summary: "Convolutions, pooling and matmul",
        pipeline: "builtin.module(func.func(tosa-to-linalg-named))",
    },
    Preset {
        title: "Constants and shapes only",
        summary: "Leaves the arithmetic in TOSA",
        pipeline: "builtin.module(func.func(tosa-to-arith,tosa-to-tensor))",
    },
    Preset { title: "No passes", summary: "Read, verify and print", pipeline: "" },
];

pub const EXAMPLES: &[Example] = &[
    Example { title: "Dense layer", summary: "Matmul, bias and ReLU", file: "dense_layer.mlir", pipeline: TO_LINALG },
    Example { title: "Softmax", summary: "Reductions and broadcasting", file: "softmax.mlir", pipeline: TO_LINALG },
    Example {
        title: "Convolution",
        summary: "Padding, bias and pooling",
        file: "convolution.mlir",
        pipeline: TO_LINALG,
    },
    Example {
        title: "Perceptron",
        summary: "Three layers, exported from PyTorch",
        file: "torch_mlp.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "LeNet",
        summary: "A convolutional network, exported from PyTorch",
        file: "torch_lenet.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "ResNet-18",
        summary: "Float, from PyTorch, without its weights",
        file: "torch_resnet18_elided.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "BERT",
        summary: "Twelve layers, from PyTorch, without its weights",
        file: "torch_bert_12layer_narrow_elided.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "Keyword spotter",
        summary: "An int8 DS-CNN, from Keras",
        file: "keras_dscnn_int8.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "U-Net",
        summary: "int8, with resize and transposed convolution, from Keras",
        file: "keras_unet_int8.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "MobileNetV2",
        summary: "int8, from Keras, without its weights",
        file: "keras_mobilenet_v2_int8_elided.mlir",
        pipeline: OUT_OF_TOSA,
    },
    Example {
        title: "While loop",
        summary: "Control flow, from Keras",
        file: "keras_while_f32.mlir",
        pipeline: OUT_OF_TOSA,
    },
];

/// What a first visit shows. It is built in, so that the first result waits for no further request.
pub fn first_visit() -> State {
    let source = include_str!("../../static/examples/dense_layer.mlir");
    State { source: source.into(), pipeline: TO_LINALG.into(), ..State::default() }
}

#[cfg(test)]
mod tests {
    use stepdown_core::engine::Engine;
    use stepdown_core::engine::fix::Edit;
    use stepdown_core::engine::report::{Report, Status};

    use super::*;

    fn source(example: &Example) -> String {
        std::fs::read_to_string(format!("{}/../static/examples/{}", env!("CARGO_MANIFEST_DIR"), example.file)).unwrap()
    }

    fn report(source: &str, pipeline: &str) -> Report {
        let mut engine = Engine::finished(source, pipeline, false);
        engine.find_fixes();
        engine.report()
    }

    fn has_finished(report: &Report) -> bool {
        report.stages.iter().all(|stage| matches!(stage.status, Status::Changed | Status::Unchanged))
    }

    #[test]
    fn an_examples_own_pipeline_leaves_no_tosa_and_to_llvm_leaves_nothing() {
        for example in EXAMPLES {
            let own = report(&source(example), example.pipeline);
            assert!(has_finished(&own), "{}", example.title);
            assert!(own.left_over.iter().all(|left| !left.op.starts_with("tosa.")), "{}", example.title);

            let whole = report(&source(example), TO_LLVM);
            assert!(has_finished(&whole), "{}", example.title);
            assert_eq!(whole.left_over, [], "{}", example.title);
        }
    }

    #[test]
    fn pressing_fix_leads_from_tosa_to_the_llvm_dialect() {
        for example in EXAMPLES.iter().filter(|example| !example.file.contains("elided")) {
            let (source, mut pipeline) = (source(example), "cse".to_owned());
            let has_arrived = (0..30).any(|_| {
                let report = report(&source, &pipeline);
                let fixes = report.diagnostics().flat_map(|message| &message.fixes).chain(&report.next_pass);
                if let Some(Edit::Pipeline(fixed)) = fixes.map(|fix| &fix.edit).next() {
                    pipeline = fixed.clone();
                }
                has_finished(&report) && report.left_over.is_empty()
            });
            assert!(has_arrived, "{} is stuck at {pipeline}", example.title);
        }
    }
}
