// RUN: stepdown-opt --mlir-print-debuginfo
// RUN: stepdown-opt --mlir-print-debuginfo --mlir-print-local-scope
// RUN: stepdown-opt 

#caller = loc("net.py":9:4)
func.func @f(%x: i32 loc(callsite("relu" at #caller)), %y: i32) -> i32 {
  %0 = call @f(%x, %y) : (i32, i32) -> i32 loc(#later)
  %1 = call @f(%0, %y) : (i32, i32) -> i32 loc(fused<"why">["a"("b.py":1:2 to 3:4), unknown, #caller])
  return %1 : i32
}
#later = loc("net.py":12:1 to :8)
