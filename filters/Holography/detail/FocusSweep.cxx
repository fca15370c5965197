// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/FocusSweep.h"

#include "Core/detail/Arena.h"

namespace itk::optics
{
void
FocusSweep::Reconstruct(int slice, bool isFirst, const Plane & target)
{
  using Source = FieldEngine::Source;
  DataManager &       data = m_Engine.Data();
  PropagationSettings atSlice = settings;
  atSlice.light.distance += slice * step;
  m_Propagator.Run(
    m_Engine, atSlice, grid, data.input.On(data.device), target, isFirst ? Source::FirstOfMany : Source::SameAsLast);
}

FieldOfView
FocusSweep::ViewOf(int slice) const
{
  PropagationSettings atSlice = settings;
  atSlice.light.distance += slice * step;
  FieldOfView view{};
  for (int axis = 0; axis < 2; ++axis)
  {
    const OutputAxis & along = grid[axis];
    const int          middle = along.size / 2;
    const double       half = atSlice.OutputSize(axis) * atSlice.OutputPitch(axis) / 2 * (1 + 1e-9);
    const auto         pixelAt = [&](double place) {
      return std::clamp(middle + (place - along.centre) / along.pitch, -1e3, along.size + 1e3);
    };
    view.first[axis] = static_cast<int>(std::ceil(pixelAt(-half)));
    view.last[axis] = static_cast<int>(std::floor(pixelAt(half)));
  }
  return view;
}

void
FocusSweep::Stack(DataManager & data, int first, int count)
{
  m_Engine.Bind(data);
  const Plane output = data.output.On(data.device);
  for (int i = 0; i < count; ++i)
  {
    const Plane slice = output.Crop(0, i * grid[1].size, grid[0].size, grid[1].size);
    const Plane field = slice.type == PixelType::Complex64 ? slice : m_Field.Field(data, slice.width, slice.height);
    Reconstruct(first + i, i == 0, field);
    if (field.data != slice.data)
    {
      m_Engine.Run(LatticeOf(slice), StoreField{ field.Row<Complex>(0), slice });
    }
    data.progress((i + 1.0) / count);
  }
}

void
FocusSweep::Merge(DataManager & data, int count, HolographyEnums::ObjectType object, double window, float * depth)
{
  using Object = HolographyEnums::ObjectType;
  constexpr int speckleBlur = 4;

  m_Engine.Bind(data);
  const Plane     output = data.output.On(data.device);
  const Lattice   lattice = LatticeOf(output);
  const Plane     field = m_Field.Field(data, output.width, output.height);
  const Complex * values = field.Row<Complex>(0);
  float *         sharpness{};
  float *         spare{};
  SharpestSlice * states{};
  Arena::LayOut(m_Maps, data.device, [&](Arena & arena) {
    sharpness = arena.Take<float>(lattice.Count());
    spare = arena.Take<float>(lattice.Count());
    states = arena.Take<SharpestSlice>(lattice.Count());
  });
  const Plane  sparePlane = Plane::Dense(spare, PixelType::Float32, output.width, output.height);
  const double level = m_Engine.RootMeanSquare(data.input.On(data.device));
  const auto   scale = static_cast<float>(level > 0 ? 1 / level : 1);
  for (int slice = 0; slice < count; ++slice)
  {
    Reconstruct(slice, slice == 0, field);
    float * smoothed = object == Object::Speckle ? spare : nullptr;
    if (smoothed)
    {
      float * scratch = sharpness;
      m_Engine.Run(lattice, StoreField{ values, sparePlane });
      m_Engine.Blur(lattice, speckleBlur, smoothed, scratch);
    }
    const FieldOfView view = ViewOf(slice);
    m_Engine.Run(lattice,
                 MapSharpness{
                   values, smoothed, object == Object::Phase, scale, view, smoothed ? 3 * speckleBlur : 3, sharpness });
    m_Engine.Blur(lattice, window, sharpness, spare);
    m_Engine.Run(lattice, KeepSharpest{ values, sharpness, view, slice, states, output });
    data.progress((slice + 1.0) / count);
  }
  m_Engine.Run(lattice, FinishDepth{ states, count, settings.light.distance, step, spare });
  data.device->ThreadQueue()->Download(sparePlane, sparePlane.At(depth));
}
} // namespace itk::optics
