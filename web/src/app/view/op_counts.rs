//! How many ops of each dialect a stage has. From column to column, it shows TOSA draining away.

use stepdown_core::engine::report::StageReport;
use stepdown_web::highlight::dialect_class;
use yew::prelude::*;

pub fn op_counts(stage: Option<&StageReport>) -> Html {
    let counts = stage.map_or(&[][..], |stage| &stage.ops_by_dialect);
    html! {
        <div class="op-counts" title="Ops by dialect">
            <p>
                for (dialect, count) in counts {
                    <span><span class={dialect_class(dialect)}>{ dialect }</span>{ format!(" {count} ") }</span>
                }
            </p>
            <div class="op-bar">
                for (dialect, count) in counts {
                    <span class={dialect_class(dialect)} style={format!("flex-grow: {count}")} />
                }
            </div>
        </div>
    }
}
