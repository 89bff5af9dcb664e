//! The examples and the preset pipelines. Adding either is adding a row; the browser tests run every row.

use stepdown_core::engine::link::State;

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

const TO_LINALG: &str = "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor))";

const OUT_OF_TOSA: &str = "builtin.module(tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,\
    tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},\
    tosa-to-tensor),canonicalize,cse)";

const TO_LOOPS: &str = "builtin.module(tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,\
    tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},\
    tosa-to-tensor),canonicalize,cse,linalg-fuse-elementwise-ops,\
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-linalg-to-loops)";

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
        pipeline: TO_LINALG,
    },
    Example {
        title: "LeNet",
        summary: "A convolutional network, exported from PyTorch",
        file: "torch_lenet.mlir",
        pipeline: TO_LINALG,
    },
    Example {
        title: "ResNet-18",
        summary: "Float, from PyTorch, without its weights",
        file: "torch_resnet18_elided.mlir",
        pipeline: TO_LINALG,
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
