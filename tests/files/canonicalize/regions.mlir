// RUN: stepdown-opt --split-input-file --canonicalize

func.func private @use(memref<f32>)

func.func @scopes(%c: i1, %x: f32, %m: memref<f32>) {
  %y = memref.alloca_scope -> f32 {
    %sum = arith.addf %x, %x : f32
    memref.alloca_scope.return %sum : f32
  }
  memref.alloca_scope {
    %stays = memref.alloca() : memref<f32>
    func.call @use(%stays) : (memref<f32>) -> ()
  }
  memref.store %y, %m[] : memref<f32>
  scf.if %c {
    memref.alloca_scope {
      %hoisted = memref.alloca() : memref<f32>
      func.call @use(%hoisted) : (memref<f32>) -> ()
    }
  }
  return
}

func.func @last_scope() {
  memref.alloca_scope {
    %m = memref.alloca() : memref<f32>
    func.call @use(%m) : (memref<f32>) -> ()
  }
  return
}

// -----

func.func @executed(%c: i1, %x: f32, %m: memref<f32>) -> (f32, f32, f32) {
  %one = scf.execute_region -> f32 {
    %sum = arith.addf %x, %x : f32
    scf.yield %sum : f32
  }
  %several = scf.execute_region -> f32 {
    cf.cond_br %c, ^store, ^skip
  ^store:
    memref.store %one, %m[] : memref<f32>
    scf.yield %x : f32
  ^skip:
    scf.yield %one : f32
  }
  %kept:3 = scf.execute_region -> (f32, f32, f32) no_inline {
    %loaded = memref.load %m[] : memref<f32>
    %negated = arith.negf %loaded : f32
    scf.yield %x, %loaded, %negated : f32, f32, f32
  }
  return %several, %kept#0, %kept#2 : f32, f32, f32
}
