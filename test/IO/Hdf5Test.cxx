// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesHeader.h"
#include "FrameFiles.h"

#include <hdf5.h>

#include <numeric>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class Hdf5 : public FrameFiles
{
protected:
  /** Adds a data set that counts up from `first`, in deflated chunks that reach through its frames. */
  void
  Add(const std::string &          name,
      const std::vector<hsize_t> & shape,
      hid_t                        type,
      double                       first = 0,
      const std::vector<double> &  sizes = {}) const
  {
    const std::string path = m_Folder / "a.h5";
    const hid_t file = std::filesystem::exists(path) ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                                                     : H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const int   rank = static_cast<int>(shape.size());
    const hid_t space = H5Screate_simple(rank, shape.data(), nullptr);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_chunk(layout, rank, std::vector<hsize_t>(rank, 2).data());
    H5Pset_deflate(layout, 1);
    const hid_t         set = H5Dcreate2(file, name.c_str(), type, space, links, layout, H5P_DEFAULT);
    std::vector<double> values(2 * H5Sget_simple_extent_npoints(space));
    std::iota(values.begin(), values.end(), first);
    H5Dwrite(
      set, H5Tget_class(type) == H5T_COMPOUND ? type : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    if (const hsize_t count = sizes.size(); count > 0)
    {
      const hid_t row = H5Screate_simple(1, &count, nullptr);
      const hid_t attribute = H5Acreate2(set, "element_size_um", H5T_IEEE_F64LE, row, H5P_DEFAULT, H5P_DEFAULT);
      H5Awrite(attribute, H5T_NATIVE_DOUBLE, sizes.data());
      H5Aclose(attribute);
      H5Sclose(row);
    }
    for (const hid_t object : { set, layout, links, space, file })
    {
      H5Idec_ref(object);
    }
  }

  OpticsImageFile::Pointer
  OpenSet(const std::string & place = "") const
  {
    auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder / ("a.h5" + place));
    return file;
  }

  static double
  Counting(int x, int y, int frame)
  {
    return x + 7 * y + 42 * frame;
  }
};

TEST_F(Hdf5, FindsTheOneSetOfImagesAmongTables)
{
  Add("entry/times", { 300, 2 }, H5T_IEEE_F64LE);
  Add("entry/data/frames", { 3, 6, 7 }, H5T_STD_U16BE, 0, { 1, 4, 2 });
  EXPECT_TRUE(Holds(OpenSet(), Counting, 3, 7, 6));
  EXPECT_EQ(OpenSet()->GetSampleType(), "uint16");
  EXPECT_THAT(OpenSet()->GetHeader().placement.spacing, ::testing::ElementsAre(0.002, 0.004, 0.001));
}

TEST_F(Hdf5, OfSeveralOneMustBeNamed)
{
  Add("camera1", { 2, 2, 6, 7 }, H5T_IEEE_F32LE);
  Add("camera2", { 2, 6, 7 }, H5T_STD_I64LE, 42);
  EXPECT_THAT(ErrorOf([&] { OpenSet()->GetSize(); }), HasSubstr("a.h5[camera1]"));
  EXPECT_TRUE(Holds(OpenSet("[/camera1]"), Counting, 4, 7, 6));
  EXPECT_EQ(OpenSet("[camera1]")->GetNumberOfVolumes(), 2U);
  EXPECT_EQ(ValuesOf(OpenSet("[camera2]")).back(), 125);
  EXPECT_THAT(ErrorOf([&] { OpenSet("[camera3]")->GetSize(); }), HasSubstr("no data set or group camera3"));
}

TEST_F(Hdf5, NumberedSetsAreFramesInTheirOrder)
{
  for (int frame = 0; frame < 12; ++frame)
  {
    Add(Text("run/image", frame), { 6, 7 }, H5T_STD_I16LE, 42 * frame);
  }
  EXPECT_TRUE(Holds(OpenSet(), Counting, 12, 7, 6));
  Add("dark", { 6, 7 }, H5T_STD_I16LE);
  EXPECT_THAT(ErrorOf([&] { OpenSet()->GetSize(); }), HasSubstr("13 data sets"));
  EXPECT_TRUE(Holds(OpenSet("[run]"), Counting, 12, 7, 6));
  Add("run/image12", { 7, 6 }, H5T_STD_I16LE);
  EXPECT_THAT(ErrorOf([&] { OpenSet("[run]")->GetSize(); }), HasSubstr("run/image12 has another shape"));
}

TEST_F(Hdf5, APairOfFloatsIsComplexByItsNames)
{
  const hid_t pair = H5Tcreate(H5T_COMPOUND, 16);
  H5Tinsert(pair, "imag", 0, H5T_NATIVE_DOUBLE);
  H5Tinsert(pair, "real", 8, H5T_NATIVE_DOUBLE);
  Add("field", { 6, 7 }, pair);
  H5Tclose(pair);
  EXPECT_EQ(ValuesOf<std::complex<float>>(OpenSet()).back(), std::complex<float>(83, 82));

  const hid_t point = H5Tcreate(H5T_COMPOUND, 16);
  H5Tinsert(point, "x", 0, H5T_NATIVE_DOUBLE);
  H5Tinsert(point, "y", 8, H5T_NATIVE_DOUBLE);
  Add("other", { 6, 7 }, point);
  H5Tclose(point);
  EXPECT_EQ(ValuesOf<std::complex<float>>(OpenSet("[other]")).back(), std::complex<float>(82, 83));
}

TEST_F(Hdf5, AVirtualSetNeedsItsFiles)
{
  Add("frames", { 3, 6, 7 }, H5T_STD_U8LE);
  std::filesystem::rename(m_Folder / "a.h5", m_Folder / "data.h5");
  const std::array<hsize_t, 3> shape{ 3, 6, 7 };
  const hid_t                  creation = H5Pcreate(H5P_FILE_CREATE);
  H5Pset_userblock(creation, 1024);
  const hid_t file = H5Fcreate((m_Folder / "a.h5").c_str(), H5F_ACC_EXCL, creation, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(3, shape.data(), nullptr);
  const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_virtual(layout, space, "data.h5", "frames", space);
  const hid_t set = H5Dcreate2(file, "all", H5T_STD_U8LE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
  for (const hid_t object : { set, layout, space, file, creation })
  {
    H5Idec_ref(object);
  }
  EXPECT_TRUE(Holds(OpenSet(), Counting, 3, 7, 6));
  std::filesystem::remove(m_Folder / "data.h5");
  EXPECT_THAT(ErrorOf([&] { OpenSet()->GetSize(); }), HasSubstr("data.h5, which is missing"));
}

TEST_F(Hdf5, NamesDamage)
{
  Add("frames", { 3, 6, 7 }, H5T_STD_U8LE);
  const std::string bytes = m_Folder.Read("a.h5");
  EXPECT_THAT(ErrorOf([&] { ValuesOf(OpenBytes(bytes.substr(0, bytes.size() - 40))); }), HasSubstr("truncated"));
}

TEST_F(Hdf5, ARealSeriesHasItsPitchAndItsTimes)
{
  RequireRecordings("cpu");
  if (!IsSkipped())
  {
    const auto file = OpticsImageFile::New();
    file->SetFileName(Recording("holograms/offaxis_bead_series.h5"));
    EXPECT_EQ(file->GetSize(), MakeSize(280, 294, 2));
    EXPECT_NEAR(file->GetHeader().placement.spacing[0], 0.08475e-3, 1e-9);
    EXPECT_NEAR(NotedNumber(file->GetHeader().notes, FrameIntervalKey).value_or(0), 0.3, 1e-9);
  }
}
} // namespace
} // namespace itk::optics::test
