// SPDX-License-Identifier: Apache-2.0
// The files that ISET's macros write from Zemax and from Code V.
#include "Core/detail/Checks.h"
#include "Core/detail/ItkErrors.h"
#include "IO/Optics/ExportParameters.h"
#include "IO/Optics/LensFile.h"
#include "IO/Optics/PsfText.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itkOpticsUnits.h"
#include "itksys/SystemTools.hxx"

#include <filesystem>

namespace itk::optics::io
{
namespace
{
namespace fs = std::filesystem;
using Values = std::vector<double>;

/** The files beside the parameter file. They come from Windows, where names have no case, and the parameter file may
 * spell other letters than ASCII's in any code page. */
class ExportFolder
{
public:
  ExportFolder(const fs::path & parameterFile, const ExportParameters & parameters)
    : m_Folder(parameterFile.parent_path())
    , m_Base(parameters.FileName("baseLensFileName"))
  {
    for (const fs::directory_entry & entry : fs::directory_iterator(m_Folder.empty() ? "." : m_Folder))
    {
      m_Names[Folded(entry.path().filename())] = entry.path().filename();
    }
    const std::string own = parameterFile.filename();
    const std::size_t end = itksys::SystemTools::LowerCase(own).find("_isetpar");
    for (const std::string & other : { end == std::string::npos ? "" : own.substr(0, end),
                                       fs::path(parameters.FileName("lensFile")).stem().string() })
    {
      const bool isBetter = m_Base.empty() || (m_Names.count(Folded(m_Base + "_DI_.dat")) == 0 &&
                                               m_Names.count(Folded(other + "_DI_.dat")) > 0);
      m_Base = isBetter ? other : m_Base;
    }
    if (m_Base.empty())
    {
      throw Error("it does not set baseLensFileName");
    }
  }

  /** Returns parse(text) of the first of the files that is there. */
  template <typename TParse>
  auto
  Read(const std::vector<std::string> & endings, const TParse & parse) const
  {
    for (const std::string & ending : endings)
    {
      if (const auto found = m_Names.find(Folded(m_Base + ending)); found != m_Names.end())
      {
        const fs::path path = m_Folder / (fs::exists(m_Folder / (m_Base + ending)) ? m_Base + ending : found->second);
        try
        {
          return parse(ReadText(path));
        }
        catch (const std::exception & error)
        {
          throw Error(Text("in ", path.string(), ", ", error.what()));
        }
      }
    }
    throw Error(Text((m_Folder / (m_Base + endings.front())).string(),
                     " is missing",
                     endings.size() > 1 ? ", and so is " + m_Base + endings.back() : ""));
  }

private:
  static std::string
  Folded(const std::string & name)
  {
    std::string folded = itksys::SystemTools::LowerCase(name);
    folded.erase(std::remove_if(folded.begin(), folded.end(), [](unsigned char letter) { return letter > 127; }),
                 folded.end());
    return folded;
  }

  fs::path                           m_Folder;
  std::string                        m_Base;
  std::map<std::string, std::string> m_Names;
};

Values
HeightsOf(const ExportParameters & parameters)
{
  if (!parameters.Has("imgHeightNum") && parameters.Has("imgHeight"))
  {
    return parameters.Numbers("imgHeight");
  }
  const double count = parameters.Number("imgHeightNum");
  const double last = std::abs(parameters.Number("imgHeightMax"));
  RequireWithin("imgHeightNum", count, 2, 10000);
  RequireWithin("imgHeightMax", last, 1e-6, 1e6);
  if (count != std::floor(count))
  {
    throw Error(Text("imgHeightNum is ", count, ", which is not a count"));
  }
  return Stepping(0, last / (count - 1), last);
}

/** A row for each height, or a number on each line. */
Values
ParseTable(const std::string & text, std::size_t heights, std::size_t wavelengths)
{
  const NumberRows rows = ParseRows(LinesOf(text));
  if (rows.lengths.size() > 1 && rows.lengths.size() != rows.values.size())
  {
    rows.RequireColumns(wavelengths);
  }
  if (rows.values.size() != heights * wavelengths)
  {
    throw Error(Text("there are ",
                     rows.values.size(),
                     " numbers, and ",
                     heights,
                     " heights at ",
                     wavelengths,
                     " wavelengths need ",
                     heights * wavelengths));
  }
  return rows.values;
}

void
ReadPsfs(const ExportParameters & parameters,
         const ExportFolder &     folder,
         const LensOptions &      options,
         LoadedLens &             loaded)
{
  const LensTable grid = loaded.lens->GetData().distortion;
  loaded.lens->SetPSFGrid(grid.heights, grid.wavelengths);
  bool fromBottom = false;
  for (std::size_t i = 0; i < grid.values.size(); ++i)
  {
    const std::size_t height = i / grid.wavelengths.size();
    const std::size_t wavelength = i % grid.wavelengths.size();
    ListedPsf         listed = folder.Read({ Text("_2D_PSF_Fld", height + 1, "_Wave", wavelength + 1, ".dat"),
                                             Text("_PSF_", height + 1, '_', wavelength + 1, ".dat") },
                                           ParsePsfText);
    if (listed.psf.spacing[0] == 0)
    {
      RequireWithin("psfSpacing", parameters.Number("psfSpacing"), 1e-9, 1e3);
      listed.psf.spacing.fill(parameters.Number("psfSpacing"));
    }
    if (i == 0)
    {
      // Zemax's field point lies toward row 1, and Code V's toward the first row that is printed.
      fromBottom = listed.CountsFromBottom();
      loaded.outward =
        options.outward.value_or(fromBottom ? CameraEnums::FieldDirection::Down : CameraEnums::FieldDirection::Up);
    }
    listed.psf.centre[1] = fromBottom ? listed.centreFromBottom.value_or(listed.psf.centre[1]) : listed.psf.centre[1];
    loaded.SetPsf(height, wavelength, listed.psf);
  }
  if (fromBottom && !options.outward)
  {
    loaded.warnings.emplace_back("its listings number their rows from the bottom, so the field points are taken to lie "
                                 "that way; `PSFOrientation` settles it");
  }
}
} // namespace

LoadedLens
ReadLensExport(const std::string & parameterFile, const LensOptions & options)
{
  const ExportParameters parameters(ReadText(parameterFile));
  const Values           heights = HeightsOf(parameters);
  Values                 wavelengths = Scaled(parameters.Numbers("wave"), OpticsUnits::nm);
  const double           magnification = parameters.Has("mag") ? parameters.Number("mag") : 0;
  LoadedLens             loaded;
  loaded.lens->SetFocalLength(parameters.Number("efl"));
  loaded.lens->SetMagnification(magnification);
  loaded.lens->SetWorkingFNumber(parameters.Has("fnumber_eff") || !parameters.Has("fnumber")
                                   ? parameters.Number("fnumber_eff")
                                   : parameters.Number("fnumber") * (1 + std::abs(magnification)));

  RequireWavelengths(wavelengths);
  if (const double reach =
        parameters.Has("fov")
          ? parameters.Number("efl") * std::tan(parameters.Number("fov") * Pi / 180) * (1 + std::abs(magnification))
          : 0;
      reach > 0 && (heights.back() > 1.5 * reach || heights.back() < reach / 3))
  {
    loaded.warnings.push_back(
      Text("its heights end at ", heights.back(), " mm, but its efl and fov make the field ", reach, " mm high"));
  }

  const ExportFolder folder(parameterFile, parameters);
  const std::size_t  listed =
    folder.Read({ "_DI_.dat" }, [](const std::string & text) { return ParseRows(LinesOf(text)).values.size(); });
  wavelengths =
    Scaled(parameters.Numbers("wave", listed % heights.size() == 0 ? listed / heights.size() : 0), OpticsUnits::nm);
  const auto table = [&](const std::string & text) { return ParseTable(text, heights.size(), wavelengths.size()); };
  const auto read = [&](const char * ending, const auto & set) {
    folder.Read({ ending }, [&](const std::string & text) {
      set(table(text));
      loaded.lens->GetData().Validate();
    });
  };
  loaded.lens->Validate();
  read("_DI_.dat", [&](const Values & real) {
    loaded.lens->SetDistortion(heights, wavelengths, Scaled(real, real.back() < 0 ? -1 : 1));
  });
  read("_RI_.dat",
       [&](const Values & fractions) { loaded.lens->SetRelativeIllumination(heights, wavelengths, fractions); });
  if (options.readsPsfs)
  {
    ReadPsfs(parameters, folder, options, loaded);
  }
  return loaded;
}
} // namespace itk::optics::io
