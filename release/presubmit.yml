# What the Bazel Central Registry runs before it accepts a version.
matrix:
  platform: [debian11, macos_arm64]
  bazel: [7.x, 9.x]
tasks:
  example:
    name: Run the example tests
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    test_targets: ["@rules_argus//:example_tests"]
