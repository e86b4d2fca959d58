"""Rules that run Jest tests on Hermes. See docs/bazel.md."""

load("//rules/private:argus_app_test.bzl", _argus_app_test = "argus_app_test")
load("//rules/private:argus_check.bzl", _argus_check = "argus_check")
load("//rules/private:argus_coverage_test.bzl", _argus_coverage_test = "argus_coverage_test")
load("//rules/private:argus_info.bzl", _ArgusInfo = "ArgusInfo")
load("//rules/private:argus_jest_test.bzl", _argus_jest_test = "argus_jest_test")
load("//rules/private:argus_library.bzl", _argus_library = "argus_library")
load("//rules/private:argus_project.bzl", _argus_project = "argus_project")
load("//rules/private:argus_test.bzl", _argus_test = "argus_test")
load("//rules/private:package_files.bzl", _package_files = "package_files")

ArgusInfo = _ArgusInfo
argus_app_test = _argus_app_test
argus_check = _argus_check
argus_coverage_test = _argus_coverage_test
argus_jest_test = _argus_jest_test
argus_library = _argus_library
argus_project = _argus_project
argus_test = _argus_test
package_files = _package_files
