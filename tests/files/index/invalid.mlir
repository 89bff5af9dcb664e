// RUN: stepdown-opt --split-input-file

func.func @no_index(%n: i8) {
  %0 = index.casts %n : i8 to i32
  return
}
