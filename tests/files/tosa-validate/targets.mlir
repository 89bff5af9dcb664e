// RUN: stepdown-opt --split-input-file --tosa-validate
// RUN: stepdown-opt --split-input-file --tosa-attach-target="level=none profiles=pro_fp,pro_int extensions=fft" --tosa-validate

module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.1.draft", level = "8k", profiles = [pro_fp], extensions = [fft]>} {
  func.func @dynamic(%v0: tensor<?xf32>) {
    %0 = tosa.abs %v0 : (tensor<?xf32>) -> tensor<?xf32>
    return
  }
}

// -----

module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [pro_fp], extensions = [int64]>} {
  func.func @dynamic(%v0: tensor<?xf32>) {
    %0 = tosa.abs %v0 : (tensor<?xf32>) -> tensor<?xf32>
    return
  }
}

// -----

module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [none], extensions = [fft]>} {
  func.func @dynamic(%v0: tensor<?xf32>) {
    %0 = tosa.abs %v0 : (tensor<?xf32>) -> tensor<?xf32>
    return
  }
}
