"""A second build of an implementation for the host, under the sanitizers."""

import dataclasses
from collections.abc import Iterator

from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.building.software import Program, Runtime, Toolchain
from lwcbench.operations.calls import Reply
from lwcbench.system import tools
from lwcbench.targets.host import HostTarget
from lwcbench.targets.observers import sanitizers
from lwcbench.targets.processor import DRIVER

_REPLACED = ("heap.o", "mappings.o")


class SanitizedTarget(HostTarget):
    # The shadow of all memory counts against any limit. The same calls have kept to one before.
    limits = dataclasses.replace(HostTarget.limits, memory_bytes=None)

    def build(self, toolchain: Toolchain) -> Program:
        """Lightly optimised, unless the code builds only as it is measured."""
        is_clang = "clang" in (tools.version(toolchain.cc) or "")

        def build(*, is_light: bool) -> Program:
            flags = sanitizers.flags_for(toolchain.flags, is_clang=is_clang, is_light=is_light)
            return HostTarget.build(self, dataclasses.replace(toolchain, flags=flags))

        try:
            return build(is_light=True)
        except (BuildError, UnsuitableError):
            return build(is_light=False)

    def runtime(self, toolchain: Toolchain) -> Runtime:
        plain = self.recipe.toolchain
        objects = [path for path in super().runtime(plain).objects if path.name not in _REPLACED]
        own = plain.native_objects([DRIVER / "sanitized.c"])
        # Older sanitizers collide with a program that a newer Linux has put at a random address.
        return Runtime((*own, *objects), ("-Wl,-z,now", "-no-pie"))

    def reports_in(self, reply: Reply) -> Iterator[sanitizers.Report]:
        printed = reply.fault.output if reply.fault else reply.printed.decode(errors="replace")
        return sanitizers.reports_in(printed, self.places, self.recipe.sources)
