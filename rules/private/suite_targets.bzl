"""The targets that `argus_test` and `argus_jest_test` both declare for a suite."""

load(":argus_file_test.bzl", "argus_file_test")
load(":macros.bzl", "helper_attrs", "path_of")
load(":measured_suite.bzl", "measured_suite")
load(":paths.bzl", "join")
load(":snapshot_updater.bzl", "snapshot_updater")

visibility("//rules/...")

def declare_suite_targets(name, suites, srcs, env, kwargs):
    """Declares a test for each file, a `test_suite` of them, and `<name>_update_snapshots`.

    Args:
        name: The macro's name.
        suites: The label of a `SuiteInfo`, by the name of the `test_suite` that runs it. The first
            updates the snapshots.
        srcs: The test files.
        env: Variables for `process.env`.
        kwargs: The common attributes of tests.
    """
    helper, tags, visibility = helper_attrs(kwargs), kwargs.get("tags", []), kwargs.get("visibility")
    updater = name + "_update_snapshots"

    # A test_suite's tags filter its tests, so it takes only the one that wildcards look at.
    suite_attrs = {"tags": [tag for tag in tags if tag == "manual"], "visibility": visibility}
    for suite_name, suite in suites.items():
        tests = {":" + join(suite_name, path_of(src)): src for src in srcs}
        if len(tests) != len(srcs):
            fail("two entries of the srcs of {} have the same path; give each a suite of its own".format(repr(name)))
        for label, src in tests.items():
            argus_file_test(
                name = label.removeprefix(":"),
                src = src,
                suite = suite,
                env = env,
                update_command = "bazel run //{}:{}".format(native.package_name(), updater),
                **kwargs
            )
        native.test_suite(name = suite_name, tests = tests.keys(), **suite_attrs)
        measured_suite(
            name = suite_name + ".measured",
            arguments = kwargs.get("args"),
            suite = suite,
            tests = tests.keys(),
            visibility = ["//visibility:public"],
            # A tag such as `requires-network` holds for these runs too.
            **(helper | {"tags": tags + [tag for tag in helper["tags"] if tag not in tags]})
        )

    first_name, first = suites.items()[0]
    if name not in suites:
        native.test_suite(name = name, tests = suites.keys(), **suite_attrs)
        native.alias(name = name + ".measured", actual = first_name + ".measured", visibility = ["//visibility:public"], **helper)
    snapshot_updater(
        name = updater,
        suite = first,
        env = env,
        visibility = visibility,
        **helper
    )
