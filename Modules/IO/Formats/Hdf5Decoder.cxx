// SPDX-License-Identifier: Apache-2.0
// A data set of an HDF5 file, or a row of numbered ones.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/SampleCoding.h"
#include "IO/Image/FileList.h"
#include "IO/Support/LibraryLock.h"
#include "IO/Support/ReadLog.h"
#include "itkOpticsUnits.h"

#include <hdf5.h>

#include <filesystem>

namespace itk::optics::io
{
namespace
{
/** Anything that HDF5 has opened. All its calls need the lock, and a thread's first one turns its printing off. */
class Hdf5Object
{
public:
  explicit Hdf5Object(hid_t id)
    : m_Id(new hid_t(id), [](const hid_t * held) {
      const auto lock = LockLibraries();
      H5Idec_ref(*held);
      delete held;
    })
  {
    if (id < 0)
    {
      throw Error(LastCause());
    }
  }

  operator hid_t() const { return *m_Id; }

  [[nodiscard]] static auto
  Lock()
  {
    auto lock = LockLibraries();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return lock;
  }

  /** The innermost one. */
  static std::string
  LastCause()
  {
    std::string cause = "it is damaged";
    const auto  note = [](unsigned int depth, const H5E_error2_t * error, void * text) {
      if (depth == 0 && error->desc)
      {
        *static_cast<std::string *>(text) = Text("HDF5 says: ", error->desc);
      }
      return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &cause);
    return cause;
  }

private:
  std::shared_ptr<const hid_t> m_Id;
};

std::vector<std::size_t>
ShapeOfSet(hid_t set)
{
  const Hdf5Object                  space(H5Dget_space(set));
  std::array<hsize_t, H5S_MAX_RANK> sides{};
  const int                         count = H5Sget_simple_extent_dims(space, sides.data(), nullptr);
  return { sides.begin(), sides.begin() + std::max(count, 0) };
}

/** Nothing unless its samples are numbers. Two floats are a complex one, as h5py and MATLAB store it. */
std::optional<SampleCoding>
CodingOfSet(hid_t set)
{
  using Kind = SampleCoding::Kind;
  const Hdf5Object type(H5Dget_type(set));
  const auto       bits = static_cast<unsigned int>(8 * H5Tget_size(type));
  switch (H5Tget_class(type))
  {
    case H5T_ENUM: // as booleans are
      return SampleCoding{ Kind::Signed, bits };
    case H5T_INTEGER:
      return SampleCoding{ H5Tget_sign(type) == H5T_SGN_NONE ? Kind::Unsigned : Kind::Signed, bits };
    case H5T_FLOAT:
      return SampleCoding{ Kind::Float, bits > 32 ? 64U : 32U };
    case H5T_COMPOUND:
      if (H5Tget_nmembers(type) == 2 && H5Tget_member_class(type, 0) == H5T_FLOAT &&
          H5Tget_member_class(type, 1) == H5T_FLOAT)
      {
        return SampleCoding{ Kind::Float, bits > 64 ? 64U : 32U, HostIsBigEndian, true };
      }
      return {};
    default:
      return {};
  }
}

/** What HDF5 is to turn a set's samples into. */
Hdf5Object
MemoryTypeFor(hid_t set, PixelType type)
{
  const std::map<PixelType, hid_t> types{
    { PixelType::UInt8, H5T_NATIVE_UINT8 },     { PixelType::Int8, H5T_NATIVE_INT8 },
    { PixelType::UInt16, H5T_NATIVE_UINT16 },   { PixelType::Int16, H5T_NATIVE_INT16 },
    { PixelType::UInt32, H5T_NATIVE_UINT32 },   { PixelType::Int32, H5T_NATIVE_INT32 },
    { PixelType::Float32, H5T_NATIVE_FLOAT },   { PixelType::Float64, H5T_NATIVE_DOUBLE },
    { PixelType::Complex64, H5T_NATIVE_FLOAT }, { PixelType::Complex128, H5T_NATIVE_DOUBLE }
  };
  if (!IsComplex(type))
  {
    return Hdf5Object(H5Tcopy(types.at(type)));
  }
  const Hdf5Object stored(H5Dget_type(set));
  Hdf5Object       pair(H5Tcreate(H5T_COMPOUND, SizeOf(type)));
  using Name = std::unique_ptr<char, herr_t (*)(void *)>;
  const std::array  names{ Name(H5Tget_member_name(stored, 0), H5free_memory),
                           Name(H5Tget_member_name(stored, 1), H5free_memory) };
  const std::size_t real = std::tolower(*names[0]) == 'i' ? 1 : 0;
  H5Tinsert(pair, names[real].get(), 0, types.at(type));
  H5Tinsert(pair, names[1 - real].get(), SizeOf(type) / 2, types.at(type));
  return pair;
}

/** Those in a group and below it that can hold frames, as a table of times or a matrix cannot. */
std::vector<std::string>
ImageSetsIn(hid_t group, const std::string & prefix)
{
  std::vector<std::string> names;
  const auto               note = [](hid_t, const char * name, const H5L_info_t * link, void * list) {
    if (link->type == H5L_TYPE_HARD)
    {
      static_cast<std::vector<std::string> *>(list)->emplace_back(name);
    }
    return 0;
  };
  if (H5Lvisit(group, H5_INDEX_NAME, H5_ITER_NATIVE, note, &names) < 0)
  {
    throw Error(Hdf5Object::LastCause());
  }
  std::vector<std::string> images;
  for (const std::string & name : names)
  {
    const Hdf5Object object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
    const auto       shape =
      H5Iget_type(object) == H5I_DATASET && CodingOfSet(object) ? ShapeOfSet(object) : std::vector<std::size_t>();
    if (std::count_if(shape.begin(), shape.end(), [](std::size_t side) { return side > 4; }) >= 2)
    {
      images.push_back(prefix + name);
    }
  }
  SortNames(images);
  return images;
}

std::vector<std::string>
ChooseSets(hid_t file, const std::string & path, const std::string & place)
{
  const hid_t found = H5Oopen(file, place.empty() ? "/" : place.c_str(), H5P_DEFAULT);
  if (found < 0)
  {
    throw Error("it has no data set or group " + place);
  }
  const Hdf5Object object(found);
  if (H5Iget_type(object) == H5I_DATASET)
  {
    return { place };
  }
  std::vector<std::string> sets = ImageSetsIn(object, place.empty() || place.back() == '/' ? place : place + '/');
  if (sets.empty())
  {
    throw Error("it has no data set of images");
  }
  const auto isFrame = [&](const std::string & name) {
    return DifferInDigitsAlone(name, sets[0]) &&
           RasterOfShape(ShapeOfSet(Hdf5Object(H5Dopen2(file, name.c_str(), H5P_DEFAULT)))).size[2] == 1;
  };
  if (sets.size() > 1 && !std::all_of(sets.begin(), sets.end(), isFrame))
  {
    throw Error(Text("it has ",
                     sets.size(),
                     " data sets of images, from ",
                     sets.front(),
                     " to ",
                     sets.back(),
                     "; name one or its group, as in '",
                     path,
                     '[',
                     sets.front(),
                     "]'"));
  }
  return sets;
}

std::vector<double>
NumbersOfAttribute(hid_t object, const char * name)
{
  if (H5Aexists(object, name) <= 0)
  {
    return {};
  }
  const Hdf5Object    attribute(H5Aopen(object, name, H5P_DEFAULT));
  const hssize_t      count = H5Sget_simple_extent_npoints(Hdf5Object(H5Aget_space(attribute)));
  std::vector<double> numbers(count > 0 && count <= H5S_MAX_RANK ? count : 0);
  const bool          areRead = !numbers.empty() && H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) >= 0;
  return areRead ? numbers : std::vector<double>();
}

/** Those that say their unit: Fiji's and ilastik's by their name, and qpformat's by their format. */
void
TakeAttributes(hid_t file, hid_t first, hid_t last, Raster & raster)
{
  if (const auto sizes = NumbersOfAttribute(first, "element_size_um"); sizes.size() >= 2)
  {
    raster.SetPitch(MakeVector(sizes.rbegin()[0], sizes.rbegin()[1]) * OpticsUnits::um);
    raster.placement.spacing[2] = sizes.size() > 2 && sizes.rbegin()[2] > 0 ? sizes.rbegin()[2] * OpticsUnits::um : 1;
  }
  if (H5Aexists(file, "imaging_modality") <= 0)
  {
    return;
  }
  for (const double size : NumbersOfAttribute(first, "pixel size"))
  {
    raster.SetPitch(MakeVector(size, size) * OpticsUnits::m);
  }
  if (const auto start = NumbersOfAttribute(first, "time"), end = NumbersOfAttribute(last, "time");
      !start.empty() && end > start)
  {
    raster.notes[FrameIntervalKey] = NoteOf((end[0] - start[0]) / static_cast<double>(raster.size[2] - 1));
  }
}

void
RequireFilters(hid_t set)
{
  const Hdf5Object creation(H5Dget_create_plist(set));
  for (int index = 0; index < H5Pget_nfilters(creation); ++index)
  {
    std::array<char, 40> name{};
    std::size_t          none = 0;
    const H5Z_filter_t   filter =
      H5Pget_filter2(creation, index, nullptr, &none, nullptr, name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) <= 0)
    {
      throw Error(Text(
        "it is compressed with filter ", filter, " (", name.data(), "), whose plug-in is not in HDF5_PLUGIN_PATH"));
    }
  }
}

/** HDF5 would give zeros for a virtual set's file that is missing. */
void
RequireSources(hid_t set, const std::filesystem::path & folder)
{
  const Hdf5Object creation(H5Dget_create_plist(set));
  std::size_t      count = 0;
  if (H5Pget_layout(creation) == H5D_VIRTUAL)
  {
    H5Pget_virtual_count(creation, &count);
  }
  for (std::size_t index = 0; index < count; ++index)
  {
    std::array<char, 4096> text{};
    H5Pget_virtual_filename(creation, index, text.data(), text.size() - 1);
    const std::filesystem::path name = text.data();
    const std::array            places{ folder / name, folder / name.filename(), name };
    if (name.string().find('%') == std::string::npos &&
        std::none_of(places.begin(), places.end(), [](const auto & place) { return std::filesystem::exists(place); }))
    {
      throw Error("some of its frames lie in " + name.string() + ", which is missing");
    }
  }
}

void
ReadSliceOfSet(hid_t set, const Raster & shape, std::size_t slice, void * to)
{
  const std::vector<std::size_t> sides = ShapeOfSet(set);
  std::vector<hsize_t>           start(sides.size());
  std::vector<hsize_t>           count(sides.begin(), sides.end());
  std::size_t                    axes = sides.size(); // before those of a slice
  for (std::size_t samples = 1; samples < shape.Area() * shape.channels;)
  {
    samples *= sides[--axes];
  }
  for (; axes-- > 0; slice /= sides[axes])
  {
    start[axes] = slice % sides[axes];
    count[axes] = 1;
  }
  const Hdf5Object inFile(H5Dget_space(set));
  const Hdf5Object inMemory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  H5Sselect_hyperslab(inFile, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  const Hdf5Object type = MemoryTypeFor(set, shape.type);
  if (H5Dread(set, type, inMemory, inFile, H5P_DEFAULT, to) < 0)
  {
    throw Error(Hdf5Object::LastCause());
  }
}

Raster
DescribeSet(hid_t set)
{
  const auto coding = CodingOfSet(set);
  if (!coding)
  {
    throw Error("its samples are not numbers");
  }
  RequireFilters(set);
  Raster raster = RasterOfShape(ShapeOfSet(set));
  coding->Describe(raster);
  raster.RequireSlice();
  return raster;
}
} // namespace

Raster
OpenHdf5(const std::string & path, const std::string & place)
{
  const auto lock = Hdf5Object::Lock();
  ReadLog::Note(path);
  const Hdf5Object access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_cache(access, 0, 100003, std::size_t{ 256 } << 20, 1); // a chunk may reach through many frames
  const Hdf5Object               file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  const std::vector<std::string> names = ChooseSets(file, path, place);
  const auto                     openSet = [file, names](std::size_t which) {
    return Hdf5Object(H5Dopen2(file, names[which].c_str(), H5P_DEFAULT));
  };

  const Hdf5Object first = openSet(0);
  const Raster     shape = DescribeSet(first);
  RequireSources(first, std::filesystem::path(path).parent_path());
  Raster raster = shape;
  for (std::size_t which = 1; which < names.size(); ++which)
  {
    if (const Raster other = DescribeSet(openSet(which));
        other.size != shape.size || other.type != shape.type || other.channels != shape.channels)
    {
      throw Error(Text("its data set ", names[which], " has another shape or type than ", names[0]));
    }
    raster.time.volumes = ++raster.size[2];
    raster.placement.dimension = 3;
  }
  TakeAttributes(file, first, openSet(names.size() - 1), raster);
  raster.ReadSliceBySlice([=, isOneSet = names.size() == 1](std::size_t slice, unsigned int, std::uint8_t * to) {
    const auto reading = Hdf5Object::Lock();
    ReadSliceOfSet(isOneSet ? first : openSet(slice), shape, isOneSet ? slice : 0, to);
  });
  return raster;
}
} // namespace itk::optics::io
