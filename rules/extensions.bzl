"""Module extensions that fetch Hermes, the Argus tools and npm packages. See docs/bazel.md."""

load("//rules/private/npm:extension.bzl", _npm = "npm")
load("//rules/private/toolchains:hermes_extension.bzl", _hermes = "hermes")
load("//rules/private/toolchains:tools_extension.bzl", _tools = "tools")

hermes = _hermes
npm = _npm
tools = _tools
