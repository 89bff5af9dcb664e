// RUN: stepdown-opt --split-input-file

func.func @no_body()

// -----

func.func @empty() {}

// -----

func.func @mixed(%x: i32, f32) {
  return
}

// -----

func.func private @twice()
func.func private @twice()

// -----

func.func private @f(i32 {plain})

// -----

module attributes {plain} {}

// -----

func.func @wrong_result(%x: i32) -> f32 {
  return %x : i32
}

// -----

func.func @too_few_results() -> f32 {
  return
}

// -----

func.func @no_return() {
  call @no_return() : () -> ()
}

// -----

func.func @early_return() {
  return
  return
}

// -----

func.return

// -----

func.func @typo() {
  call @tipo() : () -> ()
  return
}

// -----

func.func @wrong_argument(%x: i32) {
  call @wrong_argument() : () -> ()
  return
}

// -----

func.func @outer() {
  func.func private @inner()
  return
}

// -----

func.func @use_first(%x: i32) -> i32 {
  %0 = call @use_first(%1) : (i32) -> i32
  %1 = call @use_first(%x) : (i32) -> i32
  return %0 : i32
}

// -----

func.func @one_path_only(%c: i1) -> i1 {
  cf.cond_br %c, ^left, ^join
^left:
  %0 = call @one_path_only(%c) : (i1) -> i1
  cf.br ^join
^join:
  return %0 : i1
}

// -----

func.func @to_entry() {
^entry:
  cf.br ^entry
}

// -----

%0 = arith.constant 1 : i32
func.func @from_outside() -> i32 {
  return %0 : i32
}

// -----

"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
  func.return
}) : () -> ()

// -----

"builtin.unrealized_conversion_cast"() : () -> ()
