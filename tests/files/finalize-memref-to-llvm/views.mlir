// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm

func.func @measure(%m: memref<4x?xf32>, %any: memref<*xf32, 1>, %axis: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %stated = memref.dim %m, %c0 : memref<4x?xf32>
  %read = memref.dim %m, %c1 : memref<4x?xf32>
  %indexed = memref.dim %m, %axis : memref<4x?xf32>
  %unranked = memref.dim %any, %axis : memref<*xf32, 1>
  %two = memref.rank %m : memref<4x?xf32>
  %rank = memref.rank %any : memref<*xf32, 1>
  %address = memref.extract_aligned_pointer_as_index %any : memref<*xf32, 1> -> index
  return
}

func.func @view(%m: memref<4xf32>, %any: memref<*xf32>, %n: index) -> memref<2xf32> {
  %open = memref.cast %m : memref<4xf32> to memref<?xf32>
  %unranked = memref.cast %m : memref<4xf32> to memref<*xf32>
  %ranked = memref.cast %any : memref<*xf32> to memref<?xf32>
  %other = memref.reinterpret_cast %any to offset: [%n], sizes: [2], strides: [%n] : memref<*xf32> to memref<2xf32, strided<[?], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %ranked : memref<?xf32> -> memref<f32>, index, index, index
  %stays = memref.subview %open[0] [2] [1] : memref<?xf32> to memref<2xf32>
  return %stays : memref<2xf32>
}

func.func @reshape(%m: memref<6xf32>, %three: memref<3xindex>, %some: memref<?xindex>) -> memref<*xf32> {
  %ranked = memref.reshape %m(%three) : (memref<6xf32>, memref<3xindex>) -> memref<?x?x2xf32>
  %unranked = memref.reshape %m(%some) : (memref<6xf32>, memref<?xindex>) -> memref<*xf32>
  return %unranked : memref<*xf32>
}

// -----

func.func @narrow_sizes(%m: memref<6xf32>, %one: memref<1xi32>, %some: memref<?xi32>) {
  %ranked = memref.reshape %m(%one) : (memref<6xf32>, memref<1xi32>) -> memref<?xf32>
  %unranked = memref.reshape %m(%some) : (memref<6xf32>, memref<?xi32>) -> memref<*xf32>
  return
}

// -----

// The casts of the arguments show the order in which the blocks are visited.
func.func @order_of_blocks(%c: i1, %a: memref<*xf32>, %b: memref<*xf32>) {
  cf.cond_br %c, ^first, ^second
^first:
  %x = memref.rank %a : memref<*xf32>
  return
^second:
  %y = memref.rank %b : memref<*xf32>
  return
}
