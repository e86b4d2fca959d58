"""Buck2's built-ins, as far as the rules use them, written from its documentation.

It is strict where Buck2 is: unknown attributes, missing providers and outputs that no action
makes are errors. Each action lists its inputs, so that the test can run it on those alone.
"""

# buildifier: disable=name-conventions
AnalysisContext, Artifact, Provider = typing.Any, typing.Any, typing.Any

_state = {"actions": [], "files": [], "package": "", "providers": {}, "targets": {}}

def provider(fields, doc = ""):
    """A provider is its own constructor, and the key that dependencies are indexed by."""

    def construct(**values):
        for name in values:
            if name not in fields:
                fail("no field {} in a provider of {}".format(name, doc or fields))
        return struct(provider = construct, **values)

    return construct

def provider_field(kind):
    return kind

DefaultInfo = provider(["default_outputs"])
RunInfo = provider(["args"])
ExternalRunnerTestInfo = provider(["type", "command", "env", "labels", "run_from_project_root", "use_project_relative_paths"])

def _attribute(kind, doc = "", **options):
    return struct(kind = kind, doc = doc, options = options)

attrs = struct(
    dep = lambda **options: _attribute("dep", **options),
    dict = lambda key, value, **options: _attribute("dict", key = key, item = value, **options),
    enum = lambda variants, **options: _attribute("enum", variants = variants, **options),
    list = lambda item, **options: _attribute("list", item = item, **options),
    option = lambda item, **options: _attribute("option", item = item, **options),
    source = lambda **options: _attribute("source", **options),
    string = lambda **options: _attribute("string", **options),
    toolchain_dep = lambda **options: _attribute("dep", **options),
)

def _artifact(path, short_path, owner):
    return struct(
        as_output = lambda: struct(flatten = lambda: [struct(text = path, inputs = [], outputs = [path])]),
        flatten = lambda: [struct(text = path, inputs = [path], outputs = [])],
        is_source = owner == None,
        owner = owner,
        path = path,
        short_path = short_path,
    )

def _words(value):
    if type(value) == "string":
        return [struct(text = value, inputs = [], outputs = [])]
    if type(value) in ("list", "tuple"):
        return [word for item in value for word in _words(item)]
    return value.flatten()

def _all(words, field):
    return [path for word in words for path in getattr(word, field)]

def cmd_args(*values, delimiter = None, hidden = []):
    """A command line, whose hidden inputs are words with no text."""
    items = list(values)

    def flatten():
        words = _words(items)
        if delimiter != None:
            text = delimiter.join([word.text for word in words])
            words = [struct(text = text, inputs = _all(words, "inputs"), outputs = _all(words, "outputs"))]
        return words + [struct(text = None, inputs = _all(_words(hidden), "inputs"), outputs = [])]

    return struct(add = lambda *more: items.extend(more), flatten = flatten)

def _command(value):
    words = _words(value)
    argv = [word.text for word in words if word.text != None]
    return {"argv": argv, "inputs": _all(words, "inputs"), "outputs": _all(words, "outputs")}

def transitive_set(args_projections):
    return args_projections

def _tset(definition, value, children):
    values = [value] + [each for child in children for each in child.values]
    return struct(values = values, project_as_args = lambda name: cmd_args([definition[name](each) for each in values]))

def _actions(label, declared, made):
    def declare_output(name):
        output = _artifact("/".join(["buck-out", label.package, "__" + label.name + "__", name]), name, label)
        declared.append(output.path)
        return output

    def write_text(name, text):
        output = declare_output(name)
        made.append(output.path)
        _state["actions"].append({"path": output.path, "text": text})
        return output

    def run(arguments, category):
        made.extend(_command(arguments)["outputs"])
        _state["actions"].append(_command(arguments) | {"category": category})

    return struct(
        declare_output = declare_output,
        run = run,
        tset = _tset,
        write = lambda name, content: write_text(name, "\n".join(_command(content)["argv"])),
        write_json = lambda name, content: write_text(name, json.encode(content)),
    )

def _coerce(attribute, value, package):
    kind, options = attribute.kind, attribute.options
    if kind == "list":
        return [_coerce(options["item"], item, package) for item in value]
    if kind == "dict":
        return {key: _coerce(options["item"], item, package) for key, item in value.items()}
    if kind == "option":
        return None if value == None else _coerce(options["item"], value, package)
    if type(value) != "string" or kind == "enum" and value not in options["variants"]:
        fail("{} is not a valid {}".format(value, kind))
    if kind == "source":
        return _artifact(package + "/" + value, value, None)
    if kind == "dep":
        providers = _analyse("//" + package + value if value.startswith(":") else value)
        if [each for each in options["providers"] if each not in providers]:
            fail(value + " lacks a provider")
        return providers
    return value

def _analyse(name):
    if name not in _state["providers"]:
        target = _state["targets"][name]
        values = {
            key: _coerce(attribute, target.values[key] if key in target.values else attribute.options["default"], target.label.package)
            for key, attribute in target.attrs.items()
        }
        declared, made = [], []
        ctx = struct(actions = _actions(target.label, declared, made), attrs = struct(**values), label = target.label)
        providers = {each.provider: each for each in target.impl(ctx)}
        if DefaultInfo not in providers or sorted(declared) != sorted(made):
            fail(name + " must return DefaultInfo and make each of its outputs once")
        _state["providers"][name] = providers
    return _state["providers"][name]

def rule(impl, attrs, doc = "", is_toolchain_rule = False):
    """Toolchains go in the `toolchains` cell."""

    def declare(name, tests = [], **values):
        if [each for each in name.elems() if each in "[] ,$" or each > "~"]:
            fail("Buck2 refuses the target name " + name)
        for key in values:
            if key not in attrs or key.startswith("_"):
                fail("no attribute {} in a rule of {}".format(key, doc or attrs.keys()))
        label = struct(name = name, package = _state["package"])
        full_name = ("toolchains//:" if is_toolchain_rule else "//" + label.package + ":") + name
        _state["targets"][full_name] = struct(attrs = attrs, impl = impl, label = label, tests = tests, values = values)

    return declare

def glob(patterns):
    return [file for file in _state["files"] for pattern in patterns if file.endswith(pattern.rpartition("*")[2])]

def in_package(name, files = []):
    """Stands for the start of a BUCK file, in a folder that holds `files`."""
    _state["package"] = name
    _state["files"] = files

def plan_tests(name):
    """What `buck2 test` would do, as JSON: the actions in order, then the tests."""
    target = _state["targets"][name]
    infos = [_analyse("//" + target.label.package + test)[ExternalRunnerTestInfo] for test in target.tests]
    return json.encode({
        "actions": _state["actions"],
        "tests": [_command(info.command) | {"env": info.env} for info in infos],
    })
