//! The data behind the page's graph.

use crate::common::finished;
use stepdown_core::engine::graph::{Graph, GraphRequest};
use stepdown_core::engine::limits;
use stepdown_core::engine::trace::{Pick, Target};

const SCALED: &str = r#"func.func @scaled(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %half = "tosa.const"() <{values = dense<0.5> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %sum = tosa.add %x, %half : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %out = tosa.reduce_sum %sum {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %out : tensor<2x1xf32>
}"#;

fn graph_of(source: &str) -> Graph {
    finished(source, "").graph(&GraphRequest::default()).map(|(_, graph)| graph).unwrap_or_default()
}

/// Each edge as `from -shape-> to`, sorted.
fn edges(graph: &Graph) -> Vec<String> {
    let name = |node: usize| format!("{} {}", graph.nodes[node].title, graph.nodes[node].detail).trim().to_owned();
    let edges = graph.edges.iter().map(|edge| (name(edge.from), edge.shape.clone().unwrap_or_default(), name(edge.to)));
    let mut edges: Vec<_> = edges.map(|(from, shape, to)| format!("{from} -{shape}-> {to}")).collect();
    edges.sort();
    edges
}

#[test]
fn constants_fold_into_their_users_unless_asked_for() {
    let graph = graph_of(SCALED);
    let expected = [
        "argument 0 -2x3xf32-> tosa.add",
        "tosa.add -2x3xf32-> tosa.reduce_sum",
        "tosa.reduce_sum -2x1xf32-> result 0",
    ];
    assert_eq!(edges(&graph), expected);
    let add = &graph.nodes[1];
    assert_eq!((add.line, add.constants.as_str(), add.covers.as_slice()), (3, "0.5", &[2][..]));

    let request = GraphRequest { constants: true, ..GraphRequest::default() };
    let (_, graph) = finished(SCALED, "").graph(&request).expect("a graph");
    assert!(edges(&graph).contains(&"tosa.const 0.5 -2x3xf32-> tosa.add".to_owned()));
}

#[test]
fn an_op_shows_the_symbol_that_it_names() {
    let source = "memref.global @table : memref<4xf32>
      func.func @f() -> memref<4xf32> { %0 = memref.get_global @table : memref<4xf32>  return %0 : memref<4xf32> }";
    let (_, graph) = finished(source, "").graph(&GraphRequest { constants: true, ..<_>::default() }).expect("a graph");
    assert_eq!(edges(&graph), ["memref.get_global @table -memref<4xf32>-> result 0"]);
}

#[test]
fn a_linalg_op_is_one_node_named_by_its_body_and_on_its_line() {
    let engine = finished(SCALED, "tosa-to-linalg");
    let (_, graph) = engine.graph(&GraphRequest { stage: 1, ..GraphRequest::default() }).expect("a graph");
    assert!(edges(&graph).contains(&"linalg.generic addf -2x3xf32-> linalg.reduce reduce by addf".to_owned()));
    assert_eq!(graph.nodes.len(), 5);
    let text = engine.folded_text(1).expect("a text");
    for node in graph.nodes.iter().filter(|node| node.op.is_some()) {
        assert!(text.lines().nth(node.line).is_some_and(|line| line.contains(&node.title)), "{node:?}");
    }
}

#[test]
fn a_value_that_a_body_captures_is_an_edge() {
    let graph = graph_of(
        "func.func @f(%x: tensor<2xf32>, %fill: f32) -> tensor<4xf32> {
           %0 = tensor.pad %x low[1] high[1] { ^bb0(%i: index): tensor.yield %fill : f32 } : tensor<2xf32> to tensor<4xf32>
           return %0 : tensor<4xf32>
         }",
    );
    let expected = ["argument 0 -2xf32-> tensor.pad", "argument 1 -f32-> tensor.pad", "tensor.pad -4xf32-> result 0"];
    assert_eq!(edges(&graph), expected);
}

#[test]
fn regions_lie_between_an_op_and_its_end() {
    let graph = graph_of(
        "func.func @f(%c: i1, %x: f32) -> f32 {
           %0 = scf.if %c -> f32 { %1 = math.exp %x : f32  scf.yield %1 : f32 } else { scf.yield %x : f32 }
           return %0 : f32
         }",
    );
    let edges = edges(&graph);
    for edge in
        ["scf.if --> math.exp", "argument 1 -f32-> math.exp", "scf.yield --> scf.if end", "scf.if end -f32-> result 0"]
    {
        assert!(edges.contains(&edge.to_owned()), "{edge} in {edges:?}");
    }
    let groups: Vec<_> = graph.nodes.iter().filter_map(|node| Some(graph.groups[node.group?].title.as_str())).collect();
    assert_eq!(groups, ["then", "then", "else"]);
}

#[test]
fn a_branch_leads_to_its_block() {
    let graph = graph_of("func.func @f(%x: f32) -> f32 { cf.br ^next(%x : f32) ^next(%y: f32): return %y : f32 }");
    assert_eq!(edges(&graph), ["argument 0 -f32-> cf.br", "argument 0 -f32-> result 0", "cf.br --> argument 0"]);
}

#[test]
fn the_function_is_the_chosen_one_or_that_of_the_selected_op() {
    let engine =
        finished(&format!("func.func private @declared()\n{SCALED}\n{}", SCALED.replace("@scaled", "@next")), "");
    let outline = |function: Option<&str>, focus| {
        let function = function.map(str::to_owned);
        engine.graph(&GraphRequest { function, focus, ..GraphRequest::default() }).expect("a graph").0
    };
    assert_eq!(outline(None, None).functions, ["@scaled", "@next"]);
    assert_eq!(outline(None, Some(10)).function, 1);
    assert_eq!(outline(Some("@scaled"), Some(10)).function, 0);
    assert_eq!(outline(Some("@gone"), Some(10)).function, 1);
    assert_eq!(outline(Some("@gone"), Some(999)).function, 0);
    let function_at = |line| engine.trace(&Target::Line(Pick { stage: 0, line })).and_then(|trace| trace.function);
    assert_eq!(function_at(10).as_deref(), Some("@next"));
    assert!(finished("func.func private @declared()", "").graph(&GraphRequest::default()).is_none());
}

#[test]
fn past_the_limit_only_the_neighbourhood_is_drawn() {
    let count = limits::GRAPH_NODES;
    let chain: String = (0..count).map(|index| format!("%v{} = math.exp %v{index} : f32\n", index + 1)).collect();
    let engine = finished(&format!("func.func @f(%v0: f32) -> f32 {{\n{chain}return %v{count} : f32 }}"), "");
    let (outline, graph) =
        engine.graph(&GraphRequest { focus: Some(900), ..GraphRequest::default() }).expect("a graph");
    assert_eq!((outline.nodes, outline.drawn), (count + 2, limits::GRAPH_NEIGHBOURS));
    assert!(graph.nodes.iter().all(|node| node.line.abs_diff(900) <= limits::GRAPH_NEIGHBOURS / 2));
    assert_eq!(graph.edges.len(), graph.nodes.len() - 1);
    assert!(graph.edges.iter().all(|edge| graph.nodes[edge.from].line + 1 == graph.nodes[edge.to].line));
}

#[test]
fn functions_of_the_same_name_can_be_told_apart() {
    let engine = finished(&format!("module {{ {SCALED} }}\nmodule {{ {SCALED} }}"), "");
    let request = GraphRequest { function: Some("@scaled #2".into()), ..GraphRequest::default() };
    let (outline, _) = engine.graph(&request).expect("a graph");
    assert_eq!((outline.functions, outline.function), (vec!["@scaled".to_owned(), "@scaled #2".to_owned()], 1));
}
