//! What the translator keeps uniform, and what it refuses. `inkcel-shading` tests its numbers against wgpu.

use inkcel_lanes::{Error, Export, Job, Output, translate};

fn run(body: &str) -> Result<Output, Error> {
    let head = "@group(0) @binding(0) var<storage> table: array<f32>;\nfn twice(x: f32) -> f32 { return 2.0 * x; }";
    let main = format!("fn main(same: f32, each: f32) -> f32 {{\n{body}\n}}");
    let exports = &[Export {
        name: "main",
        uniform: &["same"],
    }];
    translate(Job {
        files: &[("head.wgsl", head), ("main.wgsl", &main)],
        exports,
        ..Job::default()
    })
}

#[test]
fn a_function_is_translated_once_for_each_mix_of_arguments() {
    let functions = run("return twice(same) + twice(each) + twice(each + 1.0);")
        .unwrap()
        .functions;
    let twice: Vec<&str> = functions.lines().filter(|line| line.starts_with("fn twice")).collect();
    assert!(
        matches!(twice[..], [first, second] if first.contains("a0: f32) -> (f32)") && second.contains("a0: F<S>) -> (F<S>)")),
        "{twice:?}"
    );
}

#[test]
fn only_a_branch_on_a_lane_value_takes_a_mask() {
    let masks = |condition: &str| {
        run(&format!("var x = 1.0; if {condition} > 0.0 {{ x = 2.0; }} return x;"))
            .unwrap()
            .functions
            .contains("any_true")
    };
    assert_eq!([masks("same"), masks("table[3]"), masks("each")], [false, false, true]);
}

#[test]
fn what_is_outside_the_subset_is_refused_with_its_line() {
    for (line, problem) in [
        ("while x < each { x += 1.0; }", "leave a loop together"),
        ("x = f32(i32(each) % 3);", "no integer division"),
        ("x = tanh(each);", "Tanh is not supported"),
        (
            "switch i32(each) { default: { x = 1.0; } }",
            "statement is not supported",
        ),
        ("var v = vec2f(); v[i32(each)] = 1.0;", "indexed by lane"),
        ("x = missing;", "missing"),
    ] {
        let error = run(&format!("var x = 0.0;\n{line}\nreturn x;")).unwrap_err();
        assert_eq!((error.file.as_str(), error.line), ("main.wgsl", 3), "{error}");
        assert!(error.problem.contains(problem), "{error}");
    }
}
