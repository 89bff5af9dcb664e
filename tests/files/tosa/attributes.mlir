// RUN: stepdown-opt --split-input-file

module attributes {
  tosa.target_env = #tosa.target_env<specification_version = "1.1.draft", level = "8k", profiles = [pro_int, pro_fp], extensions = [int4, fft]>,
  my.level = #tosa.level<none>,
  my.conv = #tosa.conv_quant<weight_zp = 0, input_zp = -128>,
  my.pad = #tosa.pad_quant<input_zp = 3>
} {}

// -----

module attributes {
  my.product = #tosa.matmul_quant<a_zp = 1>
} {}

// -----

module attributes {
  my.profile = #tosa.prof<pro_it>
} {}

// -----

module attributes {
  my.unknown = #tosa.speed<1>
} {}
