# SPDX-License-Identifier: Apache-2.0
"""Makes the type stubs of our classes and functions in ``itk``: stubs.py OUT DOCSTRINGS FOLDER_OF_WRAPPERS

The signatures come from the docstrings of SWIG's wrappers. ITK has no stubs, so all else in it stays of any type.
"""

import ast
import json
import re
import runpy
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from itk.support.helpers import camel_to_snake_case

HEAD = """from typing import Any, Literal

def __getattr__(name: str) -> Any: ...

class _Template(type):
    def __getitem__(cls, parameters: Any) -> Any: ...
    def __getattr__(cls, name: str) -> Any: ...
"""
PLAIN = {"bool": "bool", "double": "float", "float": "float", "std::string": "str", "char": "str"}
PLAIN |= dict.fromkeys(("int", "long", "unsigned int", "unsigned long"), "int")
# What itk_optics adds to the wrappers: keywords, by a method that their classes have, and results.
FURTHER_KEYWORDS = {"AddSweep": ("sensor", "sweep"), "SetPsf": ("psf_pitch",), "SetOtf": ("otf_pitch",)}
FURTHER_METHODS = {"Push": "GetFindings", "Measure": "GetTable"}
TAKE_MORE = {"SetGaussian", "SetLengthUnit", "Push"}


@dataclass(frozen=True)
class Method:
    parameters: list[str] | None  # their C++ types; None if it is overloaded
    result: str
    is_static: bool


def method_of(function: ast.FunctionDef) -> Method:
    text = ast.get_docstring(function) or ""
    signatures = re.findall(rf"^{function.name}\(.*?\)(?: -> (.*))?$", text, re.MULTILINE)
    is_plain = len(signatures) == 1 and not function.args.vararg and not function.args.defaults
    types = re.findall(r"^\w+: (.*)$", text, re.MULTILINE) if is_plain and function.name not in TAKE_MORE else None
    is_known = len(set(signatures)) == 1 and function.name != "Push"
    return Method(types, signatures[0] if is_known else "any", bool(function.decorator_list))


class Wrappers:
    def __init__(self, paths: Iterator[Path], docstrings: dict[str, dict[str, str]], names: dict[str, str]) -> None:
        """``names`` has the name in ``itk`` of each of SWIG's classes."""
        modules = (ast.parse(path.read_bytes()) for path in paths)
        self.classes = {node.name: node for module in modules for node in module.body if isinstance(node, ast.ClassDef)}
        self.docstrings = docstrings
        self.names = names

    def lineage(self, wrapper: str) -> Iterator[ast.ClassDef]:
        """As far as it is ours."""
        while node := self.classes.get(wrapper):
            yield node
            wrapper = ast.unparse(node.bases[0]).rpartition(".")[2]

    def constants(self, wrapper: str) -> list[str]:
        targets = (each.targets[0] for each in self.classes[wrapper].body if isinstance(each, ast.Assign))
        return [
            name for name in map(ast.unparse, targets) if name not in ("New", "thisown") and not name.startswith("_")
        ]

    def methods(self, wrapper: str) -> dict[str, tuple[Method, str]]:
        """With their documentation."""
        return {
            function.name: (
                method_of(function),
                self.docstrings.get(self.names.get(node.name, ""), {}).get(function.name, ""),
            )
            for node in reversed(list(self.lineage(wrapper)))
            for function in node.body
            if isinstance(function, ast.FunctionDef) and function.name[0].isupper() and function.name != "New"
        }

    def annotation(self, cpp: str, takes_names: bool = False) -> str:
        bare = re.sub(r"^enum | const| [&*]$", "", cpp)
        holder, _, enumeration = bare.partition("::")
        if not holder.endswith("Enums"):
            return PLAIN.get(bare, "Any")
        members = (name.partition("_") for name in self.constants(holder))
        words = [camel_to_snake_case(member) for prefix, _, member in members if prefix == enumeration]
        return f"int | Literal{words}" if takes_names else "int"

    def keywords(self, methods: dict[str, tuple[Method, str]]) -> str:
        types = {"input": "Any", "ttype": "Any", "auto_progress": "bool"}
        types |= {keyword: "Any" for name in methods for keyword in FURTHER_KEYWORDS.get(name, ())}
        for name, (method, _) in methods.items():
            if name.startswith("Set") and name != "SetInput":
                single = method.parameters[0] if method.parameters and len(method.parameters) == 1 else ""
                kind = self.annotation(single, takes_names=True)
                types[camel_to_snake_case(name[3:])] = kind + (" | None" if "Push" in methods else "")
        return "*inputs: Any" + "".join(f", {keyword}: {kind} = ..." for keyword, kind in types.items())

    def stub(self, name: str, wrapper: str, has_function: bool) -> str:
        methods = self.methods(wrapper)
        about = self.docstrings.get(name, {}).get("", "")
        lines = [repr(about), "def __getattr__(self, name: str) -> Any: ..."]
        lines += [f"{each}: {'int' if name.endswith('Enums') else 'Any'}" for each in self.constants(wrapper)]
        keywords = self.keywords(methods)
        if has_function:
            lines.append(f"@staticmethod\ndef New({keywords}) -> {name}: ...")
        for member, (method, text) in methods.items():
            types = [self.annotation(each, takes_names="Push" in methods) for each in method.parameters or []]
            parameters = [f"__{number}: {kind}" for number, kind in enumerate(types, 1)]
            parameters = ["*arguments: Any"] if method.parameters is None else parameters
            result = self.annotation(method.result) if method.result else "None"
            head = f"@staticmethod\ndef {member}(" if method.is_static else f"def {member}(self, "
            lines.append(f"{head}{', '.join(parameters)}) -> {result}:\n    {text!r}")
        lines += [
            f"def {FURTHER_METHODS[each]}(self) -> dict[str, Any]: ..." for each in FURTHER_METHODS.keys() & methods
        ]
        stub = f"class {name}(metaclass=_Template):\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
        return stub + (
            f"\ndef {camel_to_snake_case(name)}({keywords}) -> Any:\n    {about!r}\n" if has_function else ""
        )


def main(out: str, docstrings: str, folder: str) -> None:
    names = {
        wrapper: name for name, _, wrapper, *_ in runpy.run_path(f"{folder}/Configuration/OpticsConfig.py")["templates"]
    }
    wrappers = Wrappers(Path(folder).glob("itkOptics*Python.py"), json.loads(Path(docstrings).read_bytes()), names)
    first_instances = {name: wrapper for wrapper, name in reversed(names.items())}
    stubs = [
        wrappers.stub(name, wrapper, name.endswith(("Filter", "Workflow", "Simulation")))
        for name, wrapper in sorted(first_instances.items())
        if name in wrappers.docstrings or name.endswith("Enums")
    ]
    Path(out).write_text("\n".join([HEAD, *stubs]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
