// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @plain(%n: index, %k: i32, %c: i1) {
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

func.func @clauses_in_any_order(%n: index, %k: i32, %c: i1) {
  omp.parallel proc_bind(close) num_threads(%n : index) if(%c) {
    omp.wsloop schedule(dynamic = %k : i32) nowait {
      omp.loop_nest (%i, %j) : i32 = (%k, %k) to (%k, %k) inclusive step (%k, %k) collapse(2) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
