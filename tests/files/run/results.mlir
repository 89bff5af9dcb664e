// RUN: stepdown-opt --split-input-file --run

// Narrow floats round after each op: 2048 + 1 + 1 stays 2048 in f16.
func.func @rounding() -> (f16, tensor<2xbf16>, f8E4M3FN, f16) {
  %large = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %0 = arith.addf %large, %one : f16
  %1 = arith.addf %0, %one : f16
  %x = arith.constant dense<[2.0, 10.0]> : tensor<2xbf16>
  %2 = math.sqrt %x : tensor<2xbf16>
  %y = arith.constant 2049.0 : f32
  %z = arith.constant 19.0 : f32
  %3 = arith.truncf %z : f32 to f8E4M3FN
  %4 = arith.truncf %y upward : f32 to f16
  return %1, %2, %3, %4 : f16, tensor<2xbf16>, f8E4M3FN, f16
}

// -----

// Changing a tensor leaves the old value as it was.
func.func @slices() -> (tensor<2x3xi32>, tensor<2x3xi32>, tensor<3x4xindex>, tensor<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %ends = tensor.extract_slice %x[1, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
  %moved = tensor.insert_slice %ends into %x[0, %c1] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x3xi32>
  %changed = tensor.insert %nine into %moved[%c0, %c0] : tensor<2x3xi32>
  %indices = arith.index_cast %x : tensor<2x3xi32> to tensor<2x3xindex>
  %padded = tensor.pad %indices low[1, 0] high[0, 1] {
  ^bb0(%row: index, %column: index):
    tensor.yield %column : index
  } : tensor<2x3xindex> to tensor<3x4xindex>
  %rank = tensor.rank %x : tensor<2x3xi32>
  %width = tensor.dim %x, %c1 : tensor<2x3xi32>
  %sizes = tensor.from_elements %width, %rank : tensor<2xindex>
  %reshaped = tensor.reshape %x(%sizes) : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  return %x, %changed, %padded, %reshaped : tensor<2x3xi32>, tensor<2x3xi32>, tensor<3x4xindex>, tensor<?x?xi32>
}

// -----

// One condition chooses between whole tensors, whose sizes may differ.
func.func @whole_choice() -> tensor<?xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %short = tensor.splat %seven[%c1] : tensor<?xi32>
  %long = tensor.splat %seven[%c2] : tensor<?xi32>
  %false = arith.constant false
  %chosen = arith.select %false, %short, %long : tensor<?xi32>
  return %chosen : tensor<?xi32>
}

// -----

// Poison may pass through tensors, as long as it is not chosen.
func.func @unused_poison() -> tensor<2xi32> {
  %x = arith.constant dense<3> : tensor<2xi32>
  %by = arith.constant dense<[4, 40]> : tensor<2xi32>
  %width = arith.constant dense<32> : tensor<2xi32>
  %shifted = arith.shli %x, %by : tensor<2xi32>
  %fits = arith.cmpi ult, %by, %width : tensor<2xi32>
  %result = arith.select %fits, %shifted, %x : tensor<2xi1>, tensor<2xi32>
  return %result : tensor<2xi32>
}

// -----

ml_program.global private mutable @state(dense<[1, -1]> : tensor<2xi8>) : tensor<2xi8>
func.func @globals_and_casts() -> (tensor<2xi8>, tensor<2xui8>, tensor<0x2xi8>) {
  %old = ml_program.global_load @state : tensor<2xi8>
  %buffer = bufferization.to_buffer %old : tensor<2xi8> to memref<2xi8>
  %same = bufferization.to_tensor %buffer : memref<2xi8> to tensor<2xi8>
  %doubled = arith.addi %same, %same : tensor<2xi8>
  ml_program.global_store @state = %doubled : tensor<2xi8>
  %new = ml_program.global_load @state : tensor<2xi8>
  %unsigned = builtin.unrealized_conversion_cast %new : tensor<2xi8> to tensor<2xui8>
  %none = tensor.empty() : tensor<0x2xi8>
  return %old, %unsigned, %none : tensor<2xi8>, tensor<2xui8>, tensor<0x2xi8>
}

// -----

// Copying the tensor at each turn would pass the limit on steps.
func.func @in_place() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %turns = arith.constant 6000 : index
  %one = arith.constant dense<1> : tensor<1xi32>
  %zeros = arith.constant dense<0> : tensor<4000000xi32>
  %filled = scf.for %i = %c0 to %turns step %c1 iter_args(%t = %zeros) -> tensor<4000000xi32> {
    %next = tensor.insert_slice %one into %t[%i] [1] [1] : tensor<1xi32> into tensor<4000000xi32>
    scf.yield %next : tensor<4000000xi32>
  }
  %x = tensor.extract %filled[%c1] : tensor<4000000xi32>
  return %x : i32
}

// -----

func.func @resource() -> tensor<2xi16> {
  %x = arith.constant dense_resource<weights> : tensor<2xi16>
  return %x : tensor<2xi16>
}
{-# dialect_resources: { builtin: { weights: "0x020000000100FEFF" } } #-}
