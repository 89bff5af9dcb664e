//! Deflate with the preset dictionary of v2 links. miniz_oxide has no call for one, so the dictionary is put at the start of
//! a zlib stream, and a link leaves that start out.

use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output};

/// Links depend on every byte of it. Another dictionary is another version.
const DICTIONARY: &str = concat!(
    r#"// RUN: mlir-opt %s --pass-pipeline=\"builtin.module(func.func(tosa-to-linalg-named,canonicalize))\"\n"#,
    r#"// The result of the pass is \nmodule {\n  func.func @main(%arg0: tensor<1x4xf32>, %arg1: tensor<?x"#,
    r#"!quant.uniform<i8:f32, 0.>>) -> tensor<*xf32> {\n    %0 = \"tosa.const\"() <{values = dense<0> : "#,
    r#"tensor<1xi32>}> : () -> !tosa.shape<2>\n    %1 = tosa.conv2d %arg0, %arg1 {acc_type = f32, axis = 0 : i32, "#,
    r#"dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<"#,
    r#"\n    return %0 : tensor<\n  }\n}\n","pipeline":"--tosa-to-arith","options":{"as_mlir_22":true},"#,
    r#""view":{"stage":{"pass":"tosa-to-linalg","occurrence":0},"op":{"line":1,"name":"tosa."},"#,
    r#""op_stage":{"pass":"tosa-","occurrence":0}}}{"source":""#,
);

pub const LENGTH: usize = DICTIONARY.len();

/// The rest of a zlib stream that starts with the dictionary.
pub fn compress(data: &[u8], level: u8) -> Vec<u8> {
    let (mut compressor, mut rest) = (CompressorOxide::default(), Vec::new());
    compressor.set_compression_level_raw(level);
    compress_to_output(&mut compressor, DICTIONARY.as_bytes(), TDEFLFlush::Sync, |_| true);
    compress_to_output(&mut compressor, data, TDEFLFlush::Finish, |bytes| {
        rest.extend_from_slice(bytes);
        true
    });
    rest
}

/// The whole stream: zlib's header, the dictionary as a stored block, and the rest.
pub fn stream(rest: &[u8]) -> Vec<u8> {
    let length = LENGTH as u16;
    [&[0x78, 0x01, 0x00][..], &length.to_le_bytes(), &(!length).to_le_bytes(), DICTIONARY.as_bytes(), rest].concat()
}
