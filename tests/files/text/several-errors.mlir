// RUN: stepdown-opt --split-input-file

// Three ops cannot be read, and a fourth is invalid. What uses their results is not blamed.
func.func @syntax(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = tosa.add %x %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %b = tosa.reverse %a {axis = 0 : i32 : (tensor<2xf32>) -> tensor<2xf32>
  %c = tosa.abs %b
    : tensor<2xf32>
  %d = tosa.clamp %x {min_val = 6.0 : f32, max_val = 0.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  %e = tosa.add %c, %d : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  retrun %e : tensor<2xf32>
}

// -----

// The body of a function whose header is broken is still read, and a call of it is not blamed.
func.func @header(%x tensor<2xf32>) -> tensor<2xf32> {
  %a = tosa.abss %x : (tensor<2xf32>) -> tensor<2xf32>
  return %a : tensor<2xf32>
}
func.func @caller(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = call @header(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %a
}

// -----

// A name or a type that is wrong in several places is one mistake.
func.func @names(%input: tensor<2xfloat32>) -> tensor<2xfloat32> {
  %a = tosa.add %inptu, %inptu : (tensor<2xfloat32>, tensor<2xfloat32>) -> tensor<2xfloat32>
  %a = tosa.abs %a : (tensor<2xfloat32>) -> tensor<2xfloat32>
  return %a : tensor<2xfloat32>
}

// -----

// So is an alias that is missing or broken.
!broken = tensor<2,3xf32>
func.func private @first(!broken)
func.func private @second(!missing)
func.func private @third(!missing, !broken)

// -----

// Mistakes within a region do not make the op around it look wrong.
func.func @regions(%n: index, %zero: f32) -> f32 {
  %sum = scf.for %i = %n to %n step %n iter_args(%partial = %zero) -> f32 {
    %next = arith.addf %partial, %partial
    scf.yeild %next : f32
  }
  %more = scf.for %i = %n too %n step %n iter_args(%partial = %sum) -> f32 {
    %next = arith.addf %partial, %sun : f32
    scf.yield %next : f32
  }
  return %more : f32
}

// -----

func.func @blocks(%x: i1) {
  cf.cond_br %x, ^left(%x : i1), ^rigth
^left(%y i1):
  cf.cond_br %y, ^right, ^right
^right:
  return
}

// -----

// After a missing brace, nothing more can be told.
func.func @unclosed(%x: f32) -> f32 {
  return %x : f32

func.func @next(%x: f32) -> f32 {
  %y = arith.negf %x : f32
  return %y : f32
}

// -----

func.func @unopened(%x: f32) -> f32
  %y = arith.negf %x : f32
  return %y : f32
}

// -----

func.func @branch_unopened(%c: i1, %x: f32) -> f32 {
  %y = scf.if %c -> f32
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  return %y : f32
}

// -----

func.func @branch_unclosed(%c: i1, %x: f32) -> f32 {
  %y = scf.if %c -> f32 {
    scf.yield %x : f32
  else {
    scf.yield %x : f32
  }
  return %y : f32
}

// -----

// What is left over on a line casts doubt on the op before it, which here would give an f64.
func.func @left_over() -> f32 {
  %y = arith.constant 1.0 f32
  return %y : f32
}

// -----

// A wrong result type is one mistake, whether or not its users repeat it. The last op has one of its own.
func.func @follows(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %a = tosa.exp %x : (tensor<2x3xf32>) -> tensor<2x4xf32>
  %b = tosa.abs %a : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %c = tosa.add %b, %x : (tensor<2x4xf32>, tensor<2x3xf32>) -> tensor<2x4xf32>
  %d = tosa.log %b : (tensor<2x4xf32>) -> tensor<2x3xf32>
  %e = tosa.sin %b : (tensor<2x4xf32>) -> tensor<2x5xf32>
  return %c : tensor<2x4xf32>
}

// -----

// Each function is verified, and a broken shape is not held against its user.
func.func @first(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %sizes = tosa.const_shape {values = dense<[2, 3, 1]> : tensor<3xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %sizes : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
func.func @second(%x: tensor<6xf32>) -> tensor<6xf32> {
  %early = tosa.abs %late : (tensor<6xf32>) -> tensor<6xf32>
  %late = call @frist(%x) : (tensor<6xf32>) -> tensor<6xf32>
  %same = tosa.equal %x, %x : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  return %same : tensor<6xf32>
}
