# SPDX-License-Identifier: Apache-2.0
"""The modules' XML, as Slicer's parser reads it."""

import re
import subprocess
from xml.etree import ElementTree

import pytest
from slicer_host import FOLDER, MODULES, Form, command


def test_the_parser_refuses_a_faulty_description(host):
    module = FOLDER / "OpticsUnwrap"
    xml = module.with_suffix(".xml").read_bytes().replace(b"<longflag>quality_", b"<longflag>quality-")
    with pytest.raises(ValueError, match="refuses"):
        host.logic(xml, module, module)


@pytest.mark.parametrize("name", MODULES)
def test_description(name, host, environment, capfd):
    answer = subprocess.run([FOLDER / name, "--xml"], env=environment, capture_output=True, timeout=5)
    assert (answer.stdout, answer.stderr) == ((FOLDER / f"{name}.xml").read_bytes(), b"")
    assert answer.stdout.startswith(b"<?xml ")
    form = Form(host, name)
    assert capfd.readouterr().err == ""
    entries = {entry.findtext("name"): entry for entry in ElementTree.fromstring(answer.stdout).iterfind(".//*[name]")}
    assert list(entries) == list(form.fields)
    assert form.returned and all(form.fields[result]["Channel"] == "output" for result in form.returned)
    for key, field in form.fields.items():
        assert key.isidentifier() and field["Label"] and field["Description"]
        assert not (field["Index"] and field["LongFlag"])
        if field["LongFlag"] and field["Tag"] == "boolean":
            assert field["Default"] == "false"
        if field["Tag"] == "string-enumeration":
            choices = [choice.text for choice in entries[key].iter("element")]
            assert field["Default"] in choices and "field" not in choices
        if field["Minimum"]:
            assert float(field["Minimum"]) <= float(field["Default"]) <= float(field["Maximum"])


@pytest.mark.parametrize("name", MODULES)
def test_each_option_of_a_single_run_has_a_field_with_its_unit(name, host):
    absent = ["gamma", "thresholds", "overwrite", "sweep", "table", "sheet"]
    if name == "OpticsHologram":
        absent += ["replay", "count", "record", "buffer", "exposure", "gain", "frame-rate", "region", "pixel-format"]
    labels = {key.removesuffix("0"): field["Label"] for key, field in Form(host, name).fields.items()}
    text = command(re.search(r"It runs 'itk-optics (\S+)'", (FOLDER / f"{name}.xml").read_text())[1], "--help")
    options = re.findall(r"^  --([\w-]+) ?(\S*)", text.split("\nusage:")[0], re.MULTILINE)
    assert options
    for flag, form in options:
        if flag not in absent and flag.split("-")[0] != "raw":
            label = labels[flag.replace("-", "_").removesuffix("0")]
            if unit := re.match(r"(nm|um|mm|deg|arcsec)\b(?!\|)", form):
                assert label.endswith(f"({unit[1]})")
