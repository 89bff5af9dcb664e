// RUN: stepdown-opt --split-input-file

func.func @integer_for_float(%n: i32) {
  %0 = math.exp %n : i32
  return
}

// -----

func.func @one_power_for_many(%x: vector<2xf32>, %n: i32) {
  %0 = math.fpowi %x, %n : vector<2xf32>, i32
  return
}
