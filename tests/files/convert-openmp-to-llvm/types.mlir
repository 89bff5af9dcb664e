// RUN: stepdown-opt --convert-openmp-to-llvm
// RUN: stepdown-opt --convert-to-llvm

func.func @counters_and_blocks(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  omp.parallel num_threads(%n : index) {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        cf.br ^next(%i : index)
        ^next(%at: index):
        memref.store %x, %m[%at] : memref<?xf32>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
