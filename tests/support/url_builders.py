"""Lets a process's Flask apps share their URL builders. Compiling them anew is half the time of a small test."""

from werkzeug.routing import Rule


def share_url_builders():
    compile_builder, builders = Rule._compile_builder, {}

    def shared_builder(rule, append_unknown):
        key = rule.rule, append_unknown
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    Rule._compile_builder = shared_builder
