"""The Hermes engines, and the flag that chooses the default one."""

visibility("//rules/...")

ENGINES = ["legacy", "v1"]

def check_engine(engine, where):
    if engine not in ENGINES:
        fail("{}: unknown engine {}; choose one of {}".format(where, repr(engine), ENGINES))

def _engine_flag_impl(ctx):
    check_engine(ctx.build_setting_value, "--{}".format(ctx.label))
    return []

engine_flag = rule(
    implementation = _engine_flag_impl,
    doc = "A command-line flag whose value is an engine.",
    # A project's VM is chosen by this flag for actions too, so it must reach their configuration.
    attrs = {"scope": attr.string()},
    build_setting = config.string(flag = True),
)
