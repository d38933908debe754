"""Lets gdb print and index hcamp's indices, extents, views, arrays and short vectors."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

import gdb
import gdb.printing
import gdb.xmethod

DIALECT = r"^(Concurrency|hc)::"
COORDINATES = DIALECT + r"(index|extent|tiled_extent)<.*>$"
RECORDS = DIALECT + r"(tiled_index|\w+::basic_short_vector)<.*>$"
DATA = DIALECT + r"(array|array_view)<.*>$"

Children = Iterator[tuple[str, gdb.Value]]


def object_of(value: gdb.Value) -> gdb.Value:
    """Follows a reference, or the pointer that a method gets."""
    leads_on = (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if value.type.strip_typedefs().code in leads_on else value


def integers(components: gdb.Value) -> list[int]:
    values = components["at"]
    return [int(values[n]) for n in range(values.type.range()[1] + 1)]


def position_of(value: gdb.Value) -> list[int]:
    """Of an integer, an index or a tiled_index."""
    value = object_of(value)
    kind = value.type.strip_typedefs()
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return [int(value)]
    return integers((value["global"] if "tiled_index<" in str(kind) else value)["values_"])


def text_of(position: Sequence[int]) -> str:
    return "(" + ", ".join(map(str, position)) + ")"


class Elements:
    """Those of an array or array_view: a kernel's own, or else the host's copy."""

    def __init__(self, data: gdb.Value) -> None:
        storage = data["storage_"]
        view = storage["view"]
        self.extent = integers(storage["extent"])
        self.source_extent = integers(storage["source_extent"])
        self.is_stale = False
        first = view["data"]
        if not first and view["buffer"] and view["buffer"]["host"]:
            first = view["buffer"]["host"] + view["offset"]
            self.is_stale = int(view["ticket"]) < int(view["buffer"]["read_ticket"])
        element = data.type.strip_typedefs().template_argument(0)
        assert isinstance(element, gdb.Type)
        self.element = element
        self.first = first.cast(element.pointer())

    def at(self, position: Sequence[int]) -> gdb.Value:
        """With too few components, gives a C array of the remaining dimensions."""
        if not self.first:
            raise gdb.GdbError("The host has no copy of this data.")
        if len(position) > len(self.extent) or any(
            not 0 <= n < length for n, length in zip(position, self.extent, strict=False)
        ):
            raise gdb.GdbError(f"{text_of(position)} is outside the extent {text_of(self.extent)}.")
        offset = 0
        for n, length in itertools.zip_longest(position, self.source_extent, fillvalue=0):
            offset = offset * length + n
        kind = self.element
        given = len(position)
        for length in reversed(self.extent[given : given + 1] + self.source_extent[given + 1 :]):
            kind = kind.array(length - 1)
        return (self.first + offset).cast(kind.pointer()).dereference()


class CoordinatesPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return text_of(position_of(self.value))


class DataPrinter:
    """Lists the elements at rank 1, and the rows at any other."""

    def __init__(self, value: gdb.Value) -> None:
        self.kind = re.sub(r"^.*?::|<.*", "", str(value.type.strip_typedefs()))
        self.elements = Elements(value)

    def to_string(self) -> str:
        text = f"{self.kind} of extent {text_of(self.elements.extent)}"
        if not self.elements.first:
            return text + ", not on the host"
        return text + (", perhaps out of date on the host" if self.elements.is_stale else "")

    def children(self) -> Children:
        extent = self.elements.extent
        if not self.elements.first:
            return
        for first in range(extent[0]):
            for rest in itertools.product(*map(range, extent[1:-1])):
                position = [first, *rest]
                yield "".join(f"[{n}]" for n in position), self.elements.at(position)

    def display_hint(self) -> str | None:
        return "array" if len(self.elements.extent) <= 2 else None


class FieldsPrinter:
    """Leaves out static members, base classes' names and what holds nothing."""

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def children(self) -> Children:
        for field in self.value.type.strip_typedefs().fields():
            if field.is_base_class:
                yield from FieldsPrinter(self.value[field]).children()
            elif hasattr(field, "bitpos") and field.name not in (None, "barrier"):
                yield str(field.name), self.value[field]


class NormPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return str(self.value["value_"])


def component(coordinates: gdb.Value, given: Sequence[gdb.Value]) -> gdb.Value:
    values = coordinates["values_"]
    if not 0 <= int(given[0]) < len(integers(values)):
        raise gdb.GdbError(f"{text_of(integers(values))} has no component {given[0]}.")
    return values["at"][int(given[0])]


def element(data: gdb.Value, given: Sequence[gdb.Value]) -> gdb.Value:
    return Elements(data).at([n for value in given for n in position_of(value)])


class Subscript(gdb.xmethod.XMethodWorker):
    def __init__(
        self, work: Callable[[gdb.Value, Sequence[gdb.Value]], gdb.Value], parameter: gdb.Type
    ) -> None:
        self.work = work
        self.parameter = parameter

    def get_arg_types(self) -> gdb.Type:
        return self.parameter

    def get_result_type(self, *given: gdb.Value) -> gdb.Type:
        return self(*given).type

    def __call__(self, *given: gdb.Value) -> gdb.Value:
        return self.work(object_of(given[0]), given[1:])


class Subscripts(gdb.xmethod.XMethodMatcher):
    """Stands in for operator[], which a kernel has inlined and the host's has side effects."""

    def match(self, class_type: gdb.Type, method_name: str) -> list[gdb.xmethod.XMethodWorker]:
        name = class_type.tag or ""
        if method_name != "operator[]":
            return []
        if re.match(COORDINATES, name):
            return [Subscript(component, gdb.lookup_type("unsigned int"))]
        if not (found := re.match(DATA, name)):
            return []
        parameters = [gdb.lookup_type("int")]
        # A program that never names the index has no such type.
        with contextlib.suppress(gdb.error):
            rank = class_type.template_argument(1)
            parameters.append(gdb.lookup_type(f"{found[1]}::index<{rank}>"))
        return [Subscript(element, parameter) for parameter in parameters]


class ThreadTest(gdb.Function):
    """$hcamp_thread(I...): whether the running thread of a kernel has this global index.

    With no argument, it gives that index. For example: break blur.cpp:12 if $hcamp_thread(3, 4)"""

    def invoke(self, *given: gdb.Value) -> gdb.Value | bool:
        frame: gdb.Frame | None = gdb.newest_frame()
        while frame is not None and "hcamp_entry" not in (frame.name() or ""):
            frame = frame.older()
        if frame is None:
            if given:
                return False
            raise gdb.GdbError("No kernel is running here.")
        position = frame.read_var("position")
        if not given:
            return position
        wanted = [n for value in given for n in position_of(value)]
        own = position_of(position)
        if len(wanted) != len(own):
            raise gdb.GdbError(f"This kernel's index has rank {len(own)}.")
        return wanted == own


def register() -> None:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("hcamp")
    printers.add_printer("coordinates", COORDINATES, CoordinatesPrinter)
    printers.add_printer("data", DATA, DataPrinter)
    # The type stubs lack printers without to_string, and the matcher's real interface.
    printers.add_printer("records", RECORDS, FieldsPrinter)  # type: ignore[arg-type]
    printers.add_printer("norm", DIALECT + r"(\w+::)?u?norm$", NormPrinter)
    gdb.printing.register_pretty_printer(None, printers, replace=True)
    matcher = Subscripts("hcamp")  # type: ignore[call-arg]
    gdb.xmethod.register_xmethod_matcher(None, matcher, replace=True)  # type: ignore[arg-type]
    ThreadTest("hcamp_thread")


register()
