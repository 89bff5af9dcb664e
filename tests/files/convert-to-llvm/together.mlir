// RUN: stepdown-opt --convert-to-llvm
// RUN: stepdown-opt --convert-to-llvm=filter-dialects=arith,math

func.func @roots(%buffer: memref<4xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = memref.dim %buffer, %zero : memref<4xf32>
  cf.br ^turn(%zero : index)
^turn(%at: index):
  %element = memref.load %buffer[%at] : memref<4xf32>
  %root = math.sqrt %element : f32
  memref.store %root, %buffer[%at] : memref<4xf32>
  %next = arith.addi %at, %one : index
  %more = arith.cmpi slt, %next, %size : index
  cf.cond_br %more, ^turn(%next : index), ^done
^done:
  return
}
