//! Snapshots are inputs.

use argus_e2e::{Project, bazel::Server};

const SNAPSHOT: &str = "cart/__snapshots__/label.test.ts.snap";
const ORPHAN: &str = "cart/emptied/__snapshots__/deleted.test.ts.snap";
const FOREIGN: &str = "cart/__snapshots__/page.snap";

pub(crate) fn only_the_update_target_writes(server: &Server, project: &Project) {
    let stored = project.read(SNAPSHOT);
    project.write(ORPHAN, &stored);
    project.write(SNAPSHOT, format!("{stored}\nexports[`obsolete 1`] = `1`;\n"));
    project.write(FOREIGN, "<html>");
    server.test(&["//cart:tests"]).exits(3).says("Obsolete snapshots fail the run");

    project.edit("cart/label.ts", "} items", "} things");

    server.test(&["//cart:tests"]).exits(3).says("bazel run //cart:tests_update_snapshots");
    assert!(project.read(SNAPSHOT).starts_with(&stored));

    server.run("run", &["//cart:tests_update_snapshots"]).exits(0);
    assert_eq!(project.read(SNAPSHOT), stored.replace("3 items", "3 things"));
    assert!(project.read("cart/label.test.ts").contains("toMatchInlineSnapshot(`\"2 things\"`)"));
    assert!(!project.path(ORPHAN).exists());
    assert_eq!(project.read(FOREIGN), "<html>");

    let updated = server.test(&["//cart:tests"]);
    updated.exits(0);
    assert_eq!(updated.executed("TestRunner"), ["//cart:tests/label.test.ts"]);

    // No file of the workspace shows that the other suite has this test.
    let of_generated = "cart/made/__snapshots__/made.test.ts.snap";
    project.write(of_generated, &stored);
    project.write("cart/made/BUILD", "genrule(name = 'g', outs = ['made.test.ts'], cmd = '')");
    server.run("run", &["//cart:tests_update_snapshots"]).exits(0);
    assert_eq!(project.read(of_generated), stored);
    std::fs::remove_dir_all(project.path("cart/made")).unwrap();
}
