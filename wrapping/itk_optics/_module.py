# SPDX-License-Identifier: Apache-2.0
"""Completes the generated wrappers as ITK loads them."""

import functools
import inspect
import json
import textwrap
from collections.abc import Callable
from importlib import resources
from typing import Any

from itk.Configuration import OpticsConfig
from itk.support import helpers, template_class

from . import _arrays
from ._images import mend_itk

_CALLING = """
The input is an ITK image or filter, a device image, or an array of NumPy, CuPy or PyTorch; the result is of the same
kind. Lengths are in millimetres and angles in radians. An enumeration may be given by name, a rectangle as (x, y,
width, height), and a further image as an array; a PSF or an OTF then needs its spacing, as psf_pitch or otf_pitch.
"""
_CALLING_WORKFLOW = """
The input, and any further one, is the name of a file or a folder, Frames, an array or an ITK image. The result is a
NumPy array for an array, and else an ITK image of three axes. It is held whole; itk_optics.imwrite streams the class's.
Lengths are in millimetres and angles in radians. An enumeration may be given by name.
A measurement that has a table gives that in place of an image, as a dict of columns.
"""


@functools.cache
def _docstrings() -> dict[str, dict[str, str]]:
    texts: dict[str, dict[str, str]] = json.loads((resources.files(__package__) / "docstrings.json").read_bytes())
    return texts


def _document(kind: Any, name: str) -> None:
    for member, text in _docstrings().get(name, {}).items():
        if not member:
            kind.__doc__ = text
        elif member in vars(kind):
            function = getattr(kind, member)
            function.__doc__ = f"{text}\n{inspect.cleandoc(function.__doc__ or '')}"


def _function(name: str, kind: Any) -> Callable[..., Any]:
    def function(*inputs: Any, **keywords: Any) -> Any:
        from ._filters import call

        return call(name, inputs, keywords)

    parameters = {
        helpers.camel_to_snake_case(member[3:]): _docstrings().get(base._class_name, {}).get(member, "")
        for base in reversed(kind.__mro__)
        for member in vars(base)
        if "_class_name" in vars(base) and member.startswith("Set") and member != "SetInput"
    }
    listing = "".join(f"{keyword}\n{textwrap.indent(text, '    ')}\n" for keyword, text in parameters.items())
    calling = _CALLING if name.endswith("Filter") else _CALLING_WORKFLOW
    function.__doc__ = f"{kind.__doc__}\n{calling}\nParameters\n----------\n{listing}"
    function.__name__ = function.__qualname__ = helpers.camel_to_snake_case(name)
    function.__module__ = "itk"
    return function


def _new(name: str, kind: Any = None) -> Callable[..., Any]:
    def New(*inputs: Any, **keywords: Any) -> Any:
        """Makes the filter. It takes the input and the keywords of the filter's function."""
        from ._filters import create

        return create(name, inputs, keywords, kind)[0]

    return New


def _complete_workflows(base: Any) -> None:
    """``base`` is OpticsSeriesFilter, whose wrapper knows only ITK's own objects."""

    def Push(self: Any, frame: Any) -> Any:
        """Takes the next frame of a recording, and returns its result: an array for an array."""
        from ._workflows import push

        return push(self, frame)

    def Update(self: Any) -> None:
        """Computes the result, in whichever output it goes to."""
        from ._workflows import interruptible

        with interruptible(self):
            self._update()

    def GetResult(self: Any) -> Any:
        """Whichever of GetOutput(), GetFieldOutput() and GetPictureOutput() has the result."""
        result = self._result()
        return next(
            each for each in (self.GetOutput(), self.GetFieldOutput(), self.GetPictureOutput()) if each == result
        )

    def GetFindings(self: Any) -> dict[str, Any]:
        """What the command's report has, of the frames so far."""
        from ._workflows import findings_of

        return findings_of(self)

    base._push, base._result, base._update = base.Push, base.GetResult, base.Update
    base.Push, base.GetResult, base.GetFindings, base.Update = Push, GetResult, GetFindings, Update


def _complete_measurements(base: Any) -> None:
    """``base`` is MeasurementWorkflowBase."""

    def Measure(self: Any) -> None:
        """Computes all frames for the table. Unlike Update(), it keeps none of their images."""
        from ._workflows import interruptible

        with interruptible(self):
            self._measure()

    def GetTable(self: Any) -> dict[str, Any]:
        """The columns as NumPy arrays, by their names; pandas.DataFrame takes it. NaN is a number that is not known."""
        from ._workflows import table_of

        return table_of(self)

    base._measure = base.Measure
    base.Measure, base.GetTable = Measure, GetTable


def _taking_more(setter: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(setter)
    def Set(self: Any, *values: Any) -> None:
        from ._filters import set_of_workflow

        key = setter.__name__[3:].lower()
        set_of_workflow(self, functools.partial(setter, self, *values[:-1]), key, values[-1])

    return Set


def _complete_class(kind: Any, name: str, is_filter: bool) -> None:
    kind._class_name = name
    _document(kind, name)
    if name == "OpticsDeviceImage":
        for member in ("__dlpack__", "__dlpack_device__", "__cuda_array_interface__", "dtype"):
            setattr(kind, member, vars(_arrays.DeviceImageMethods)[member])
    if name == "OpticsSeriesFilter":
        _complete_workflows(kind)
    if name == "MeasurementWorkflowBase":
        _complete_measurements(kind)
    for member, setter in list(vars(kind).items()) if hasattr(kind, "Push") else []:
        if member.startswith("Set"):
            setattr(kind, member, _taking_more(setter))
    if is_filter:
        kind.New = staticmethod(_new(name, kind))
    if kind.__base__.__name__.endswith("_Superclass"):
        kind.__base__._class_name = "DisplayImageFilterBase"
        _document(kind.__base__, "DisplayImageFilterBase")


def complete(namespace: dict[str, Any]) -> None:
    """``namespace`` is that of ``itk.OpticsPython``, which ITK runs twice."""
    template_class.itkTemplate("itk::MetaDataObject").__template__[(list[str],)] = namespace["itkMetaDataObjectCards"]
    mend_itk()
    filters = {}
    for name, cpp_name, wrapper, _, *parameters in OpticsConfig.templates:
        kind = namespace[wrapper]
        is_filter = name.endswith(("Filter", "Workflow", "Simulation")) and "New" in vars(kind)
        if "_class_name" not in vars(kind):
            _complete_class(kind, name, is_filter)
        if is_filter and name not in filters:
            filters[name] = kind
            if parameters:
                template_class.itkTemplate(cpp_name).New = _new(name)
    for name, kind in filters.items():
        function = _function(name, kind)
        function.process_object = kind  # type: ignore[attr-defined]
        namespace[function.__name__] = function
        namespace[f"{function.__name__}_init_docstring"] = lambda: None
