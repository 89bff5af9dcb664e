// RUN: stepdown-opt --convert-to-llvm

llvm.func @assert_msg_0()

func.func @cut_often(%ok: i1, %x: f32, %buffer: memref<f32>, %sizes: memref<?xindex>) -> f32 {
  cf.assert %ok, "first"
  %0 = memref.alloca_scope -> f32 {
    cf.assert %ok, "within"
    memref.alloca_scope {
    }
    memref.alloca_scope.return %x : f32
  }
  %1 = memref.reshape %buffer(%sizes) : (memref<f32>, memref<?xindex>) -> memref<*xf32>
  cf.assert %ok, "last"
  cf.br ^end
^end:
  return %0 : f32
}
