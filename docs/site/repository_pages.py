# SPDX-License-Identifier: Apache-2.0
"""A MkDocs hook that gives a page under repository/ to each file or folder outside docs/ that the manual links to.

So one relative link works in the repository and in the site, and the strict build checks the README and the changelog
too. A link to nothing gets no page, and fails that build.
"""

import os
import re
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
# Code is matched only to be passed over. A target has no scheme, and ends before its anchor.
CODE_OR_LINK = re.compile(r"^```.*?^```|`[^`]*`|]\((?P<target>[^):#\s]+)(?=[)#])", re.MULTILINE | re.DOTALL)


def uri_of(path: Path) -> str:
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    return f"repository/{path.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def markdown_of(path: Path) -> str:
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    if path.is_dir():
        body = "\n".join(f"- [{child.name}]({path.name}/{child.name})" for child in sorted(path.glob("[!._]*")))
    else:
        language = {".cxx": "cpp", ".h": "cpp", ".inc": "cpp", ".py": "python"}.get(path.suffix, "text")
        body = f"```{language}\n{path.read_text(encoding='utf-8')}\n```"
    return f"---\nsearch:\n  exclude: true\n---\n# {path.relative_to(ROOT)}\n\n{body}\n"


def relink(page: Path, outside: list[Path], match: re.Match[str]) -> str:
    """Points a link at its target's place in the site, and notes a target that needs a page."""
    if not match["target"]:
        return match[0]
    target = (page.parent / match["target"]).resolve()
    if not target.is_relative_to(DOCS) and target.exists() and target not in outside:
        outside.append(target)
    return f"]({os.path.relpath(uri_of(target), Path(uri_of(page)).parent)}"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    outside = [ROOT / "README.md", ROOT / "CHANGELOG.md"]
    for file in files.documentation_pages():
        file.content_string = CODE_OR_LINK.sub(partial(relink, DOCS / file.src_uri, outside), file.content_string)
    for path in outside:  # grows on the way
        text = CODE_OR_LINK.sub(partial(relink, path, outside), markdown_of(path))
        files.append(File.generated(config, uri_of(path), content=text, inclusion=InclusionLevel.NOT_IN_NAV))
    return files
