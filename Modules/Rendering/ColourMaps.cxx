// SPDX-License-Identifier: Apache-2.0
#include "Rendering/ColourMaps.h"

#include "Core/detail/Complex.h"

#include <vtkColorTransferFunction.h>
#include <vtkNew.h>

#include <array>

namespace itk::optics::view
{
void
FillTable(vtkLookupTable & table, ColourMap map, double lower, double upper, double gamma)
{
  constexpr int                          entries = 1024;
  const vtkNew<vtkColorTransferFunction> rising;
  rising->SetColorSpaceToLab();
  rising->AddRGBPoint(0, 0.16, 0.05, 0.35);
  rising->AddRGBPoint(0.33, 0.15, 0.40, 0.60);
  rising->AddRGBPoint(0.66, 0.25, 0.72, 0.47);
  rising->AddRGBPoint(1, 0.99, 0.92, 0.22);

  table.SetNumberOfTableValues(entries);
  for (int i = 0; i < entries; ++i)
  {
    const double          value = std::pow(i / (entries - 1.0), gamma);
    std::array<double, 3> colour{ value, value, value };
    if (map == ColourMap::Rising)
    {
      rising->GetColor(value, colour.data());
    }
    for (int channel = 0; channel < 3 && map == ColourMap::Cyclic; ++channel)
    {
      colour[channel] = 0.52 + 0.4 * std::cos(2 * Pi * (value - channel / 3.0));
    }
    table.SetTableValue(i, colour[0], colour[1], colour[2]);
  }
  table.SetTableRange(lower, upper);
  table.SetNanColor(0, 0, 0, 1);
  table.BuildSpecialColors();
}
} // namespace itk::optics::view
