"""Rules that run Jest tests on Hermes. See docs/bazel.md."""

load("//rules/private:argus_info.bzl", _ArgusInfo = "ArgusInfo")
load("//rules/private:argus_library.bzl", _argus_library = "argus_library")
load("//rules/private:argus_test.bzl", _argus_test = "argus_test")

ArgusInfo = _ArgusInfo
argus_library = _argus_library
argus_test = _argus_test
