// RUN: stepdown-opt --split-input-file

#a = 256 : i8

// -----

#a = -1 : ui8

// -----

#a = 1 : f32

// -----

#a = [1.0 : i32]

// -----

#a = "open

// -----

#a = "\q"

// -----

#a = {x = 1, x = 2}

// -----

#a = #b

// -----

#a = 1
#a = 2

// -----

#a = array<i7: 1>

// -----

#a = dense<[1, 2]> : tensor<3xi8>

// -----

#a = dense<[[1], [2, 3]]> : tensor<2x2xi8>

// -----

#a = dense<1> : tensor<?xi8>

// -----

#a = dense<"0x0102"> : tensor<3xi8>

// -----

#a = dense<"0xZZ"> : tensor<1xi8>

// -----

#a = affine_map<(i, j) -> (i * j)>

// -----

#a = affine_map<(i) -> (k)>

// -----

!t = tensor<-1xf32>

// -----

!t = tensor<2xtensor<f32>>

// -----

!t = tenser<2xf32>

// -----

!t = vector<0xf32>

// -----

!t = memref<2xf32, strided<[1, 1]>>

// -----

func.func @f() -> i32 {
  return %x : i32
}

// -----

func.func @f(%x: i32) -> f32 {
  return %x : f32
}

// -----

func.func @f(%x: i32, %x: i32) {
  return
}

// -----

func.func @f(%x: i32) {
  %a, %b = call @f(%x) : (i32) -> ()
  return
}

// -----

func.func @f(%x: i32) {
  call @f(%x) : () -> ()
  return
}

// -----

func.func @f() {
  cf.br ^nowhere
}

// -----

func.func @f() {
  return loc(#nowhere)
}

// -----

func.func @f(%x: i32) {
  call @f(%x) : (i32) ->
  return
}

// -----

func.func @f() {
  “return”
}
