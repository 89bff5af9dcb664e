// RUN: stepdown-opt --split-input-file

func.func @clause_twice(%n: index, %k: i32, %c: i1) {
  omp.parallel if(%c) if(%c) {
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

func.func @unknown_schedule(%n: index, %k: i32, %c: i1) {
  omp.parallel {
    omp.wsloop schedule(soon) {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

func.func @too_few_steps(%n: index, %k: i32, %c: i1) {
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i, %j) : index = (%n, %n) to (%n, %n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

func.func @collapses_too_many(%n: index, %k: i32, %c: i1) {
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) collapse(2) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

func.func @no_wrapper(%n: index, %k: i32, %c: i1) {
  omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
    omp.yield
  }
  return
}

// -----

func.func @no_loop(%n: index, %k: i32, %c: i1) {
  omp.wsloop {
    %one = arith.constant 1 : i32
  }
  return
}

// -----

func.func @yield_from_a_team(%n: index, %k: i32, %c: i1) {
  omp.parallel {
    omp.yield
  }
  return
}

// -----

// MLIR 22: has this clause.
func.func @lacking_clause(%n: index, %k: i32, %c: i1) {
  omp.parallel {
    omp.wsloop order(concurrent) {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
