"""Rules for declaring toolchains by hand. The module extensions cover the usual cases."""

load("//rules/private/toolchains:hermes_toolchain.bzl", _hermes_toolchain = "hermes_toolchain")
load("//rules/private/toolchains:node_toolchain.bzl", _node_toolchain = "node_toolchain")
load("//rules/private/toolchains:tools_toolchain.bzl", _tools_toolchain = "tools_toolchain")

hermes_toolchain = _hermes_toolchain
node_toolchain = _node_toolchain
tools_toolchain = _tools_toolchain
