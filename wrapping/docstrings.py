# SPDX-License-Identifier: Apache-2.0
"""Turns the Doxygen comments of the public headers into the docstrings of their wrappers: docstrings.py OUT HEADER...

The result maps each class to its own text, under "", and to that of each documented method.
"""

import json
import re
import sys
import textwrap
from pathlib import Path

COMMENT = re.compile(r"/\*\*(.*?)\*/", re.DOTALL)
PROPERTY = re.compile(r"(?:itkOptics\w*(?:Parameter|Input|Setting|Switch|Optional)Macro|declare)\((\w+)[,)]")
ACCESSOR = re.compile(r"itk(Set|Get)\w*Macro\((\w+),")
METHOD = re.compile(r"^  ([A-Z]\w*)\(", re.MULTILINE)


def plain(comment: str) -> str:
    """With reStructuredText's mathematics in place of Doxygen's commands."""
    text = re.sub(r"^ *\* ?", "", comment.strip(), flags=re.MULTILINE)
    text = re.sub(r"\\(class|ingroup) \w+\n?|\\brief ", "", text)
    text = re.sub(r"\\f\$\s*(.*?)\s*\\f\$", r":math:`\1`", text, flags=re.DOTALL)
    text = re.sub(
        r"\s*\\f\[(.*?)\\f\]\s*", lambda m: f"\n\n.. math:: {' '.join(m[1].split())}\n\n", text, flags=re.DOTALL
    )
    return text.replace("\\sa ", "See ").strip()


def macros_in(text: str) -> dict[str, str]:
    """The bodies of the macros that declare several parameters, each behind the comment on its definition."""
    definitions = re.findall(r"(/\*\*(?:(?!\*/).)*\*/)\n#define (itkOptics\w+Macro)\((.*?[^\\])\n", text, re.DOTALL)
    return {name: comment + "\n" + re.sub(r" *\\\n", "\n", body) for comment, name, body in definitions}


def methods_of(body: str) -> dict[str, str]:
    """A comment holds for the declarations after it, up to the next comment or empty line."""
    methods: dict[str, str] = {}
    parts = COMMENT.split(body)
    for comment, code in zip(parts[1::2], parts[2::2], strict=True):
        paragraph = code.split("\n\n")[0]
        names = [verb + name for name in PROPERTY.findall(paragraph) for verb in ("Set", "Get")]
        names += ["".join(match) for match in ACCESSOR.findall(paragraph)] + METHOD.findall(paragraph)
        for name in names:
            methods.setdefault(name, textwrap.dedent(plain(comment)))
    return methods


def collect(headers: list[str]) -> dict[str, dict[str, str]]:
    macros = {name: body for text in headers for name, body in macros_in(text).items()}
    classes = {}
    for text in headers:
        match = re.search(r"/\*\* (\\class (\w+).*?)\*/(.*?)^(?:protected:|private:|};)", text, re.DOTALL | re.M)
        if match:
            body = match[3]
            for name in ("itkOpticsApertureMacro", "itkOpticsPaddingMacro", "itkOpticsTelescopeMacro"):
                body = re.sub(name + r"\(.*", macros[name].replace("\\", "\\\\"), body)
            classes[match[2]] = {"": plain(match[1])} | methods_of(body)
    return classes


if __name__ == "__main__":
    texts = [Path(name).read_text(encoding="utf-8") for name in sys.argv[2:]]
    Path(sys.argv[1]).write_text(json.dumps(collect(texts), indent=1), encoding="utf-8")
