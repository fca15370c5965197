// SPDX-License-Identifier: Apache-2.0
// ITK makes the transforms and reads the binary formats. The text is split here, because ITK's reader takes a transform
// that lacks a line for the identity, and does not count the parameters.
#include "IO/Optics/TransformFile.h"

#include "Core/detail/Error.h"
#include "Core/detail/ItkErrors.h"
#include "IO/Image/Raster.h"
#include "IO/Support/LibraryLock.h"
#include "IO/Support/ReadLog.h"
#include "IO/Support/TextFile.h"
#include "itkAffineTransform.h"
#include "itkHDF5TransformIO.h"
#include "itkMatlabTransformIO.h"
#include "itkOpticsCompatibility.h"
#include "itkTransformFactoryBase.h"
#include "itkTxtTransformIO.h"
#include "itksys/SystemTools.hxx"

#include <charconv>
#include <fstream>
#include <iterator>

namespace itk::optics::io
{
namespace
{
using Tools = itksys::SystemTools;
using Affine = AffineTransform<double, 2>;
using Transforms = TransformIOBase::TransformListType;

constexpr std::size_t MostTextBytes = 1 << 20;

TransformBase::ParametersType
ParseNumbers(const std::string & text, std::size_t count, const std::string & what)
{
  std::vector<double> numbers;
  std::istringstream  words(text);
  for (std::string word; words >> word;)
  {
    const char * end = word.data() + word.size();
    const auto   parsed = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, numbers.emplace_back());
    if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(numbers.back()))
    {
      throw Error(
        Text("'", word, "' in its ", what, " is not a number; numbers have decimal points and blanks between them"));
    }
  }
  if (numbers.size() != count)
  {
    throw Error(Text("it has ", numbers.size(), ' ', what, " where ", count, " belong"));
  }
  return TransformBase::ParametersType(numbers.data(), numbers.size());
}

bool
IsComposite(const TransformBase & transform)
{
  return transform.GetNameOfClass() == std::string("CompositeTransform");
}

void
RequireLinear(const TransformBase & transform)
{
  if (!IsComposite(transform) &&
      transform.GetTransformCategory() != TransformBaseTemplateEnums::TransformCategory::Linear)
  {
    throw Error(Text("a camera is aligned by a linear transform, which its ", transform.GetNameOfClass(), " is not"));
  }
}

TransformBase::Pointer
MakeTransform(std::map<std::string, std::string> fields)
{
  std::string name = fields["Transform"];
  Tools::ReplaceString(name, "_float_", "_double_");
  TransformFactoryBase::GetFactory();
  const LightObject::Pointer object = ObjectFactoryBase::CreateInstance(name.c_str());
  TransformBase::Pointer     transform = dynamic_cast<TransformBase *>(object.GetPointer());
  if (!transform)
  {
    throw Error("ITK has no transform called '" + name + "'");
  }
  transform->UnRegister(); // the factory counts one reference more
  RequireLinear(*transform);
  if (!IsComposite(*transform))
  {
    // Euler3DTransform has had a fourth fixed parameter since ITK 5.
    std::istringstream words(fields["FixedParameters"]);
    const bool         isOldEuler =
      name.rfind("Euler3D", 0) == 0 && std::distance(std::istream_iterator<std::string>(words), {}) == 3;
    const std::size_t fixedCount = isOldEuler ? 3 : transform->GetFixedParameters().size();
    transform->SetFixedParameters(ParseNumbers(fields["FixedParameters"], fixedCount, "FixedParameters"));
    transform->SetParametersByValue(
      ParseNumbers(fields["Parameters"], transform->GetNumberOfParameters(), "Parameters"));
  }
  return transform;
}

Transforms
ParseText(std::string text)
{
  std::replace(text.begin(), text.end(), '\r', '\n');
  std::vector<std::map<std::string, std::string>> records;
  std::istringstream                              lines(text);
  for (std::string line; std::getline(lines, line);)
  {
    line = Trimmed(line.substr(0, line.find('#')));
    const std::size_t colon = line.find(':');
    const std::string key = Trimmed(line.substr(0, colon));
    if (key == "Transform")
    {
      records.emplace_back();
    }
    const bool known = key == "Transform" || key == "Parameters" || key == "FixedParameters";
    if (!line.empty() && (!known || colon == std::string::npos || records.empty() ||
                          !records.back().emplace(key, Trimmed(line.substr(colon + 1))).second))
    {
      throw Error("the line '" + line.substr(0, 60) + "' does not belong there");
    }
  }
  Transforms transforms;
  std::transform(records.begin(), records.end(), std::back_inserter(transforms), MakeTransform);
  return transforms;
}

/** A MATLAB file of level 4 has two vectors for each transform. ITK's reader makes up what a short one lacks. */
void
RequireWholeMatlab(const std::string & bytes)
{
  struct Header
  {
    std::uint32_t type, rows, columns, isComplex, nameBytes; // NOLINT(readability-isolate-declaration)
  };
  std::uint64_t at = 0;
  int           vectors = 0;
  for (Header header{}; at + sizeof(header) <= bytes.size(); ++vectors)
  {
    std::memcpy(&header, bytes.data() + at, sizeof(header));
    const bool isFloat = header.type / 10 % 10 == 1;
    at += sizeof(header) + header.nameBytes + std::uint64_t{ header.rows } * (isFloat ? 4 : 8);
  }
  if (at != bytes.size() || vectors % 2 != 0)
  {
    throw Error("it is truncated, or not a linear transform in ITK's MATLAB format");
  }
}

Transforms
DecodeTransforms(const std::string & path)
{
  const std::string        start = ReadStart(path, MostTextBytes);
  TransformIOBase::Pointer io;
  if (start.rfind("\x89HDF", 0) == 0)
  {
    io = HDF5TransformIO::New();
  }
  else if (const std::string text = DecodeText(start);
           text.find('\0') == std::string::npos && text.find("Transform") != std::string::npos)
  {
    if (start.size() == MostTextBytes)
    {
      throw Error("it is too long to hold linear transforms");
    }
    return ParseText(text);
  }
  else if (start.substr(0, 100).find("Transform") != std::string::npos)
  {
    RequireWholeMatlab(start);
    io = MatlabTransformIO::New();
  }
  else
  {
    throw Error("it is not an ITK transform file");
  }
  io->SetFileName(path);
  io->Read();
  return io->GetTransformList();
}

template <unsigned int VDimension>
Affine::Pointer
InPlane(const TransformBase & base)
{
  const auto * transform = dynamic_cast<const Transform<double, VDimension, VDimension> *>(&base);
  if (!transform)
  {
    throw Error("its transform is neither 2D nor 3D");
  }
  const auto         origin = transform->TransformPoint(Point<double, VDimension>{});
  Affine::MatrixType matrix;
  for (const unsigned int axis : { 0U, 1U })
  {
    Point<double, VDimension> unit{};
    unit[axis] = 1;
    const auto step = transform->TransformPoint(unit) - origin;
    if (VDimension == 3 && std::abs(step[VDimension - 1]) > 1e-6)
    {
      throw Error("its 3D transform tilts the image out of its plane");
    }
    matrix(0, axis) = step[0];
    matrix(1, axis) = step[1];
  }
  auto affine = Affine::New();
  affine->SetMatrix(matrix);
  affine->SetOffset(MakeVector(origin[0], origin[1]));
  return affine;
}
} // namespace

std::vector<CameraAlignment>
ReadTransforms(const std::string & path)
try
{
  const auto lock = LockLibraries();
  ReadLog::Note(path);
  // A composite is followed by its parts, of which the last acts first.
  std::vector<Affine::Pointer> affines;
  bool                         composes = false;
  for (const auto & transform : DecodeTransforms(path))
  {
    RequireLinear(*transform);
    if (IsComposite(*transform) || !composes)
    {
      affines.push_back(Affine::New());
    }
    composes = composes || IsComposite(*transform);
    if (!IsComposite(*transform))
    {
      affines.back()->Compose(
        transform->GetInputSpaceDimension() == 3 ? InPlane<3>(*transform) : InPlane<2>(*transform), true);
    }
  }
  if (affines.empty())
  {
    throw Error("it holds no transform");
  }
  std::vector<CameraAlignment> alignments;
  std::transform(affines.begin(), affines.end(), std::back_inserter(alignments), [](const Affine * affine) {
    return CameraAlignment(*affine);
  });
  return alignments;
}
catch (const ExceptionObject & error)
{
  throw Error(Text("cannot read ", path, ": ", CauseOf(error)));
}
catch (const std::exception & error)
{
  throw Error(Text("cannot read ", path, ": ", error.what()));
}

void
RequireTransformName(const std::string & path)
{
  if (!TxtTransformIO::New()->CanWriteFile(path.c_str()))
  {
    throw Error("cannot write " + path + ": its name must end in .tfm or .txt");
  }
}

void
WriteTransforms(PendingFile & file, const std::vector<CameraAlignment::MatrixType> & matricesInSpace)
{
  TransformIOBase::ConstTransformListType transforms;
  for (const auto & m : matricesInSpace)
  {
    const auto affine = Affine::New();
    affine->SetParametersByValue(Affine::ParametersType(std::array{ m[0], m[1], m[3], m[4], m[2], m[5] }.data(), 6));
    transforms.emplace_back(affine.GetPointer());
  }
  file.Write([&](const std::string & temporary) {
    const auto lock = LockLibraries();
    const auto io = TxtTransformIO::New();
    io->SetFileName(temporary);
    io->SetTransformList(transforms);
    io->Write();
    std::ofstream(temporary, std::ios::app) << '#' << MakerPrefix << "quadrature\n";
  });
}
} // namespace itk::optics::io
