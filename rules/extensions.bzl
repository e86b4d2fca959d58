"""Module extensions that fetch Hermes, Node, the Argus tools and npm packages. See docs/bazel.md."""

load("//rules/private:js_extension.bzl", _js = "js")
load("//rules/private/npm:extension.bzl", _npm = "npm")
load("//rules/private/toolchains:hermes_extension.bzl", _hermes = "hermes")
load("//rules/private/toolchains:node_extension.bzl", _node = "node")
load("//rules/private/toolchains:tools_extension.bzl", _tools = "tools")

hermes = _hermes
js = _js
node = _node
npm = _npm
tools = _tools
