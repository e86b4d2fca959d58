"""Lets the rules read the provider of rules_js, without depending on that module."""

visibility("//rules/...")

def _providers_impl(rctx):
    source = rctx.attr.providers
    definition = 'load("{}", _JsInfo = "JsInfo")\n\nJsInfo = _JsInfo\n'.format(source) if source else "JsInfo = None\n"
    rctx.file("providers.bzl", definition, executable = False)
    rctx.file("BUILD.bazel", "", executable = False)

_providers = repository_rule(implementation = _providers_impl, attrs = {"providers": attr.string()})

def _js_impl(mctx):
    labels = [str(tag.providers) for module in mctx.modules if module.is_root for tag in module.tags.rules_js]
    _providers(name = "argus_js", providers = labels[0] if labels else "")
    return mctx.extension_metadata(reproducible = True)

js = module_extension(
    implementation = _js_impl,
    doc = """Makes a target of rules_js in `deps` bring all that it depends on.

```starlark
js = use_extension("@rules_argus//rules:extensions.bzl", "js")
js.rules_js(providers = "@aspect_rules_js//js:providers.bzl")
```
""",
    tag_classes = {
        "rules_js": tag_class(attrs = {"providers": attr.label(doc = "The file that exports `JsInfo`.", mandatory = True)}),
    },
)
