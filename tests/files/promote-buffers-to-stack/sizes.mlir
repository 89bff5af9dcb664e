// RUN: stepdown-opt --split-input-file --promote-buffers-to-stack
// RUN: stepdown-opt --split-input-file --promote-buffers-to-stack="max-alloc-size-in-bytes=64 max-rank-of-allocated-memref=2"

func.func @sizes(%n: index, %any: memref<*xf32>) {
  %just_small = memref.alloc() {alignment = 64} : memref<256xf32>
  %too_large = memref.alloc() : memref<257xf32>
  %bits = memref.alloc() : memref<8192xi1>
  %indices = memref.alloc() : memref<9xindex>
  %padded = memref.alloc() : memref<5xvector<3xf32>>
  %pairs = memref.alloc() : memref<8xcomplex<f32>>
  %unknown = memref.alloc(%n) : memref<?xf32>
  %rank = memref.rank %any : memref<*xf32>
  %shape = memref.alloc(%rank) : memref<?xindex>
  %square = memref.alloc(%rank, %rank) : memref<?x?xindex>
  return
}

func.func @scopes(%c: i1, %n: index, %m: memref<2xf32>) -> memref<?xf32> {
  %freed = memref.alloc() : memref<1xf32>
  memref.dealloc %freed : memref<1xf32>
  %r = scf.if %c -> memref<2xf32> {
    %leaves_a_conditional = memref.alloc() : memref<2xf32>
    scf.yield %leaves_a_conditional : memref<2xf32>
  } else {
    scf.yield %m : memref<2xf32>
  }
  %s = scf.for %i = %n to %n step %n iter_args(%last = %m) -> memref<2xf32> {
    %within_a_round = memref.alloc() : memref<3xf32>
    %handed_on = memref.alloc() : memref<2xf32>
    scf.yield %handed_on : memref<2xf32>
  }
  scf.while : () -> () {
    %repeated = memref.alloc() : memref<4xf32>
    scf.condition(%c)
  } do {
    scf.yield
  }
  %returned = memref.alloc() : memref<5xf32>
  %view = memref.cast %returned : memref<5xf32> to memref<?xf32>
  return %view : memref<?xf32>
}

// -----

func.func @escapes(%table: memref<memref<3xf32>>) {
  %freed_as_a_view = memref.alloc() : memref<2xf32>
  %view = memref.cast %freed_as_a_view : memref<2xf32> to memref<?xf32>
  memref.dealloc %view : memref<?xf32>
  %stored = memref.alloc() : memref<3xf32>
  memref.store %stored, %table[] : memref<memref<3xf32>>
  %r = memref.alloca_scope -> memref<4xf32> {
    %outlives_its_scope = memref.alloc() : memref<4xf32>
    memref.alloca_scope.return %outlives_its_scope : memref<4xf32>
  }
  return
}
