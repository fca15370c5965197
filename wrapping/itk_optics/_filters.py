# SPDX-License-Identifier: Apache-2.0
"""``New()`` and the snake_case functions of the filters, which take more than ITK's own would."""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import itk
import numpy as np
from itk.support import helpers, template_class

from . import _arrays, _workflows
from ._arrays import is_array
from ._keywords import FRAMES_OF_CAMERAS, as_planes, bare, with_common_type, with_sampled_tables

# Keywords without their underscores.
ENUMERATIONS = {
    "alignment": ("WorkflowEnums", "Alignment"),
    "backend": ("OpticsEnums", "Backend"),
    "colourfilterarray": ("CameraEnums", "ColourFilterArray"),
    "constraint": ("HolographyEnums", "Constraint"),
    "flattening": ("WorkflowEnums", "Flattening"),
    "illuminant": ("SimulationEnums", "Illuminant"),
    "irradianceformula": ("CameraEnums", "Irradiance"),
    "method": ("HolographyEnums", "Method"),
    "model": ("WorkflowEnums", "LensModel"),
    "objecttype": ("HolographyEnums", "ObjectType"),
    "padwith": ("CameraEnums", "PadWith"),
    "pattern": ("SimulationEnums", "Pattern"),
    "quantity": ("WorkflowEnums", "Quantity"),
    "restoration": ("WorkflowEnums", "Restoration"),
    "rotation": ("CameraEnums", "Rotation"),
    "sky": ("SimulationEnums", "Sky"),
    "steadying": ("WorkflowEnums", "Steadying"),
    "twinremoval": ("HolographyEnums", "Constraint"),
    "sampling": ("WorkflowEnums", "Sampling"),
    "unwrapping": ("WorkflowEnums", "Unwrapping"),
}
RECTANGLES = {"aperture", "edgeregion", "regionofinterest"}
LISTS = {"fieldheights", "frequencies", "longitudinalcolour", "quantumefficiency", "transmittance", "wavelengths"}
MASKS = {"maskimage", "supportimage"}
OF_CAMERAS = FRAMES_OF_CAMERAS | {"matrix", "transform", "backgroundimage", "targetimage"}


def _is_device_image(value: Any) -> bool:
    return type(value).__name__.startswith("itkOpticsDeviceImage")


def _as_image(value: Any) -> Any:
    if not is_array(value):
        return itk.output(value)
    if type(value).__module__.startswith("xarray."):
        return itk.image_from_xarray(value)
    return _arrays.image_view(value) if _arrays.gpu_of(value) is None else _arrays.device_image_from_array(value)


def _host_type(image: Any) -> Any:
    return itk.Image[itk.template(image)[1]] if _is_device_image(image) else type(image)


def _choose(template: Any, name: str, image: Any, keywords: dict[str, Any]) -> Any:
    """The first instance of a class template that takes the image."""
    if "ttype" in keywords:
        return template[keywords["ttype"]]
    if not isinstance(template, template_class.itkTemplate):
        return template
    instances = template.__template__
    if image is None:
        return next(iter(instances.values()))
    kind = _host_type(image)
    if name == "ReferenceBackgroundRemovalImageFilter" and "backgroundimage" in keywords:
        is_field = "complex" in str(getattr(itk.output(keywords["backgroundimage"]), "dtype", ""))
        instances = {
            key: value for key, value in instances.items() if key[1].__name__.startswith("itkImageC") == is_field
        }
    for key, instance in instances.items():
        if key[0] is kind:
            return instance
    taken = ", ".join(dict.fromkeys(key[0].__name__.removeprefix("itk") for key in instances))
    raise TypeError(f"{name} takes {taken}, but not {kind.__name__.removeprefix('itk')}")


def _enumerator(word: str, holder: str, enumeration: str) -> Any:
    members = vars(getattr(itk, holder)).items()
    values = {name.partition("_")[2]: value for name, value in members if name.startswith(enumeration + "_")}
    for name, value in values.items():
        if bare(name) == bare(word.replace("-", "")):
            return value
    raise ValueError(f"{enumeration} is one of {', '.join(map(helpers.camel_to_snake_case, values))}, not {word!r}")


def _set_image(setter: Callable[..., None], key: str, array: Any, like: Any) -> None:
    """An array on the host is given the pixel type that the filter wants, if no more than precision is lost."""
    if _arrays.gpu_of(array) is not None:
        setter(_as_image(array))
        return
    values = _arrays.on_host(array)
    values = values != 0 if key in MASKS else values
    types = [values.dtype, np.dtype(np.complex64 if values.dtype.kind == "c" else np.float32)]
    if like is not None and np.can_cast(values.dtype, _arrays.dtype_of(like)):
        types.append(_arrays.dtype_of(like))
    for dtype in types:
        try:
            setter(_arrays.image_view(values.astype(dtype, copy=False)))
            return
        except TypeError:
            continue
    raise TypeError(f"it cannot be an array of {values.dtype} with {values.ndim} axes")


def _set_object(setter: Callable[..., None], key: str, value: Any, like: Any) -> None:
    """An image of another pixel type is converted as an array is, unless that would cut a pipeline."""
    try:
        setter(value)
    except TypeError:
        if not type(value).__name__.startswith("itkImage") or not hasattr(value, "GetSource"):
            raise
        if value.GetSource() or value.ndim != value.GetImageDimension():
            raise TypeError(f"it cannot be an {type(value).__name__.removeprefix('itk')}; cast it first") from None

        def set_in_its_place(converted: Any) -> None:
            converted.SetRegions(value.GetBufferedRegion())
            converted.CopyInformation(value)
            converted.SetMetaDataDictionary(value.GetMetaDataDictionary())
            setter(converted)

        _set_image(set_in_its_place, key, itk.array_view_from_image(value), like)


def set_of_workflow(workflow: Any, setter: Callable[..., None], key: str, value: Any) -> None:
    """Each setter of a workflow takes what its keyword takes."""
    if key == "lengthunit" and isinstance(value, str):
        setter(getattr(itk.OpticsUnits, value))
    elif key == "unit":
        setter(value)
    elif key == "gaussian":
        setter(np.broadcast_to(value, 2).tolist())
    elif key == "input" or (key not in (*ENUMERATIONS, *RECTANGLES, "matrix") and _workflows.is_series(value)):
        setter(_workflows.as_input(value, key, key == "input" and _workflows.takes_pictures(workflow)))
    else:
        _set(setter, key, value, None)


def _set(setter: Callable[..., None], key: str, value: Any, image: Any) -> None:
    if is_array(value):
        if key != "matrix" and len(value.shape) >= 2:
            _set_image(setter, key, value, image)
            return
        value = value.reshape(-1).tolist() if value.shape else value.item()
    if isinstance(value, str) and key in ENUMERATIONS:
        setter(_enumerator(value, *ENUMERATIONS[key]))
    elif isinstance(value, list | tuple | range):
        numbers = np.ravel(value).tolist()
        if key in RECTANGLES:
            setter(itk.ImageRegion[2](numbers[:2], numbers[2:]))
        elif key in ("inputrange", "gaussian"):
            setter(*numbers)
        else:
            setter(numbers)
    elif key == "gaussian":
        setter(value, value)
    elif key in LISTS and np.isscalar(value):
        setter([value])
    else:
        _set_object(setter, key, itk.output(value), image)


@functools.cache
def _setters(kind: type) -> dict[str, str]:
    """By their keywords, without underscores."""
    return {name[3:].lower(): name for name in dir(kind) if name.startswith("Set")}


def _set_keyword(instance: Any, keyword: str, value: Any, image: Any) -> None:
    key = bare(keyword)
    method = _setters(instance.__class__).get(key)
    if method is None:
        raise TypeError(f"{instance.GetNameOfClass()} has no parameter {keyword!r}")
    setter = getattr(instance, method)
    is_workflow = hasattr(instance, "Push")
    if is_workflow and value is None:
        return
    assign: Callable[..., None] = (lambda set_to, _, each, __: set_to(each)) if is_workflow else _set
    try:
        if key not in OF_CAMERAS or not hasattr(instance, "SetMixedImage"):
            assign(setter, key, value, image)
            return
        if len(value) != 4:
            raise TypeError("it takes one value for each of the four cameras")
        for camera, each in enumerate(value):
            assign(functools.partial(setter, camera), key, each, image)
    except (TypeError, OverflowError) as error:
        raise TypeError(f"{keyword} of {instance.GetNameOfClass()} is wrong: {error}") from None


def _add_sweeps(workflow: Any, sweeps: dict[str, Any]) -> None:
    """The keys are keywords, and one Zernike term is named as in ``zernike_noll:11``."""
    for name, values in sweeps.items():
        keyword, colon, term = name.partition(":")
        setter = _setters(workflow.__class__).get(bare(keyword))
        if setter is None:
            raise TypeError(f"{workflow.GetNameOfClass()} has no parameter {keyword!r} to sweep")
        workflow.AddSweep(setter[3:] + colon + term, np.ravel(values).astype(float).tolist())


def _describe_designs(workflow: Any, sensor: Any, sweeps: dict[str, Any] | None) -> None:
    if sensor is not None:
        file = itk.OpticsSensorFile.New()
        file.SetFileName(os.fsdecode(sensor))
        file.ApplyTo(workflow)
    _add_sweeps(workflow, sweeps or {})


def create(name: str, inputs: tuple[Any, ...], keywords: dict[str, Any], kind: Any = None) -> tuple[Any, Any]:
    """A filter with its inputs and parameters, and its first input as it was given."""
    keywords = dict(keywords)
    is_workflow = not name.endswith("Filter")
    inputs += tuple(keywords.pop(key) for key in ("input", "Input") if key in keywords)
    if name in ("OpticalQuadratureImageFilter", "QuadratureWorkflow"):
        if inputs:
            is_stack = len(inputs) == 1 and (isinstance(inputs[0], list | tuple) or is_array(inputs[0]))
            keywords["mixed_image"], inputs = inputs[0] if is_stack else inputs, ()
        keywords = keywords if is_workflow else with_common_type(keywords)
        first = next((value[0] for key, value in keywords.items() if bare(key) == "mixedimage"), None)
    elif len(inputs) > 1:
        raise TypeError(f"{name} takes one input; further images are keywords")
    else:
        first = inputs[0] if inputs else None

    if name in ("ShiftInvariantOpticsImageFilter", "WavefrontOpticsImageFilter"):
        keywords = with_sampled_tables(keywords)
        if is_array(keywords.get("depth_map")):
            keywords["depth_map"] = _arrays.on_host(keywords["depth_map"]).reshape(
                -1, *keywords["depth_map"].shape[-2:]
            )
    elif name == "SensorImageFilter" and isinstance(keywords.get("quantity"), str):
        keywords["quantity"] = _enumerator(keywords["quantity"], "CameraEnums", "SensorOutput")
    elif name == "RGBToSpectralImageFilter" and first is not None:
        first = as_planes(first)

    if is_workflow:
        image = first
    elif name == "KolmogorovBurstImageFilter" and (is_array(first) or _is_device_image(first)):
        image = _arrays.image_view(_arrays.on_host(first).astype(np.float32, casting="same_kind", copy=False))
    else:
        image = None if first is None else _as_image(first)
    kind = kind or _choose(getattr(itk, name), name, image, {bare(key): value for key, value in keywords.items()})
    keywords.pop("ttype", None)
    progress = {key: keywords.pop(key) for key in ("auto_progress",) if key in keywords}
    instance = template_class.New(kind.__New_orig__(), **progress)
    if inputs:
        instance.SetInput(image)
    if hasattr(instance, "AddSweep"):  # first, so that keywords take the place of what a sensor's file says
        _describe_designs(instance, keywords.pop("sensor", None), keywords.pop("sweep", None))
    for keyword, value in keywords.items():
        _set_keyword(instance, keyword, value, image)
    return instance, first


def _like(original: Any, result: Any) -> Any:
    """As an array of the library that the input came from."""
    if hasattr(original, "__array_namespace__"):
        return original.__array_namespace__().from_dlpack(result)
    library = sys.modules[type(original).__module__.partition(".")[0]]
    return library.from_dlpack(result) if hasattr(library, "from_dlpack") else result


def _as_xarray(image: Any) -> Any:
    """ITK would give a complex image an axis of components, so it is shown a real one in the same place."""
    values = _arrays.array_view(image)
    stand_in = _arrays.image_view(np.empty(values.shape, np.uint8))
    stand_in.CopyInformation(image)
    stand_in.SetMetaDataDictionary(image.GetMetaDataDictionary())
    return itk.xarray_from_image(stand_in, view=True).copy(deep=False, data=values)


def call(name: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """Runs a filter, and returns the kind of thing that it was given."""
    instance, first = create(name, inputs, keywords)
    if name.endswith("Workflow") and name != "CameraWorkflow" and hasattr(instance, "GetTable") and instance.GetTable():
        instance.Measure()
        return instance.GetTable()
    if hasattr(instance, "Push"):
        instance.Update()
        return _workflows.result_like(first, instance)
    from_gpu = is_array(first) and _arrays.gpu_of(first) is not None
    if (from_gpu or _is_device_image(first)) and hasattr(instance, "GetDeviceOutput"):
        output = instance.GetDeviceOutput()
        output.Update()
        if _is_device_image(first):
            return output
        return _arrays.array_view(output) if _arrays.gpu_of(output) is None else _like(first, output)
    instance.UpdateLargestPossibleRegion()
    if hasattr(instance, "GetBackendUsed") and instance.GetBackendUsed() == itk.OpticsEnums.Backend_CUDA:
        itk.PyOpticsBridge.KeepPinnedPool()
    output = instance.GetOutput()
    if not is_array(first):
        return output
    if type(first).__module__.startswith("xarray."):
        return _as_xarray(output)
    array = _arrays.array_view(output)
    return array if from_gpu or isinstance(first, np.ndarray) else _like(first, array)
