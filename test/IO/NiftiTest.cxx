// SPDX-License-Identifier: Apache-2.0
// NIfTI files that are put together byte by byte, at the places that the two standards give.
#include "FrameFiles.h"
#include "Support/CameraFiles.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"
#include "itkImageFileWriter.h"
#include "itkNiftiImageIO.h"
#include "itkVersor.h"

#include <random>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

/** Of 37 x 22 pixels of 16 bits, and further axes. */
struct BuiltNifti
{
  std::vector<int>       further{ 2 };
  bool                   isSecond{};
  bool                   isPair{};
  bool                   isBigEndian{};
  std::array<double, 12> sform{ 2, 0, 0, 10, 0, 3, 0, 20, 0, 0, 4, 30 };

  template <typename TValue>
  void
  Put(std::string & bytes, std::size_t at, double value) const
  {
    std::string own = samples::Bytes(static_cast<TValue>(value));
    std::reverse(own.begin(), isBigEndian ? own.end() : own.begin());
    bytes.replace(at, own.size(), own);
  }

  template <typename TWhole, typename TReal>
  std::string
  HeaderWith(const std::array<std::size_t, 8> & places) const
  {
    const auto [size, magic, type, sides, steps, offset, code, rows] = places;
    std::string bytes(size + 4, '\0');
    Put<std::int32_t>(bytes, 0, static_cast<double>(size));
    bytes.replace(magic, 3, { 'n', isPair ? 'i' : '+', isSecond ? '2' : '1' });
    Put<std::int16_t>(bytes, type, 512);
    std::vector<int> all{ static_cast<int>(further.size()) + 2, samples::Width, samples::Height };
    all.insert(all.end(), further.begin(), further.end());
    for (std::size_t axis = 0; axis < all.size(); ++axis)
    {
      Put<TWhole>(bytes, sides + axis * sizeof(TWhole), all[axis]);
      Put<TReal>(bytes, steps + axis * sizeof(TReal), static_cast<double>(axis) + 1);
    }
    const double start = isPair ? 0 : static_cast<double>(bytes.size());
    isSecond ? Put<std::int64_t>(bytes, offset, start) : Put<float>(bytes, offset, start);
    isSecond ? Put<std::int32_t>(bytes, code, 2) : Put<std::int16_t>(bytes, code, 2);
    for (std::size_t i = 0; i < sform.size(); ++i)
    {
      Put<TReal>(bytes, rows + i * sizeof(TReal), sform[i]);
    }
    return bytes;
  }

  std::string
  Header() const
  {
    return isSecond ? HeaderWith<std::int64_t, double>({ 540, 4, 12, 16, 104, 168, 348, 400 })
                    : HeaderWith<std::int16_t, float>({ 348, 344, 70, 40, 76, 108, 254, 280 });
  }

  std::string
  Voxels(int slices) const
  {
    std::string bytes = samples::FramesOfA<std::uint16_t>(slices);
    for (std::size_t at = 0; isBigEndian && at < bytes.size(); at += 2)
    {
      std::swap(bytes[at], bytes[at + 1]);
    }
    return bytes;
  }
};

using Nifti = FrameFiles;
using NiftiProgram = ProgramFixture;

ImageBase<3>::Pointer
GridOfFile(const OpticsImageFile * file)
{
  const auto grid = ImageBase<3>::New();
  file->Describe(grid);
  return grid;
}

TEST_F(Nifti, EitherVersionComesInOneFileOrTwoAndInEitherByteOrder)
{
  for (int kind = 0; kind < 8; ++kind)
  {
    const BuiltNifti made{ { 2 }, kind % 2 > 0, kind / 2 % 2 > 0, kind / 4 > 0 };
    const Folder     folder;
    folder.Write(made.isPair ? "a.hdr" : "a.nii", made.Header() + (made.isPair ? "" : made.Voxels(2)));
    if (made.isPair)
    {
      folder.Write("a.img", made.Voxels(2));
    }
    for (const char * name : made.isPair ? std::vector{ "a.hdr", "a.img", ".", "a.*" } : std::vector{ "a.nii" })
    {
      const auto file = OpticsImageFile::New();
      file->SetFileName(folder / name);
      EXPECT_TRUE(Holds(file, samples::PatternA, 2)) << kind << name;
      EXPECT_EQ(SpacingOf(file), MakeVector(2.0, 3.0, 4.0)) << kind;
      EXPECT_EQ(GridOfFile(file)->GetOrigin(), MakePoint(-10.0, -20.0, 30.0)) << kind;
    }
  }
  EXPECT_THAT(WhyNot(BuiltNifti{ { 2 }, false, true }.Header()), HasSubstr("the .img of its name is missing"));
  const BuiltNifti second{ { 2 }, true };
  EXPECT_THAT(WhyNot(second.Header() + second.Voxels(1)), HasSubstr("truncated"));
}

TEST_F(Nifti, AShearStaysInTheAxes)
{
  BuiltNifti made;
  made.sform[1] = 0.06;
  const auto place =
    GridOfFile(OpenBytes(made.Header() + made.Voxels(2)))->TransformIndexToPhysicalPoint<double>({ 1, 20, 1 });
  EXPECT_LT(place.EuclideanDistanceTo(MakePoint(-13.2, -80.0, 34.0)), 1e-5);
}

TEST_F(Nifti, LiesWhereItkPutIt)
{
  for (unsigned int seed = 1; seed <= 20; ++seed)
  {
    std::minstd_rand                 random(seed);
    std::normal_distribution<double> normal;
    Versor<double>                   turn;
    turn.Set(MakeVector(normal(random), normal(random), normal(random)), normal(random));
    auto axes = turn.GetMatrix();
    axes *= seed % 2 == 0 ? 1 : -1;
    const auto image = Image<float, 3>::New();
    image->SetRegions(MakeSize(3, 4, 5));
    image->Allocate(true);
    image->SetDirection(axes);
    image->SetSpacing(MakeVector(0.3, std::exp(normal(random)), 2.0));
    image->SetOrigin(MakePoint(normal(random), 50.0, normal(random)));
    const auto writer = ImageFileWriter<Image<float, 3>>::New();
    writer->SetInput(image);
    writer->SetImageIO(NiftiImageIO::New());
    writer->SetFileName(m_Folder / "a.nii");
    writer->Update();
    std::string bytes = m_Folder.Read("a.nii");
    for (const char sformCode : { '\1', '\0' })
    {
      bytes[254] = sformCode;
      const auto place = GridOfFile(OpenBytes(bytes))->TransformIndexToPhysicalPoint<double>({ 2, 3, 4 });
      EXPECT_LT(place.EuclideanDistanceTo(image->TransformIndexToPhysicalPoint<double>({ 2, 3, 4 })), 1e-3) << seed;
    }
  }
}

TEST_F(NiftiProgram, ShearedGridsMatchAndGoThroughOtherFormats)
{
  BuiltNifti made{ { 30 } };
  made.sform[2] = 0.5;
  m_Folder.Write("a.nii", made.Header() + made.Voxels(30));
  Succeed("convert a.nii a.mha");
  Succeed("convert a.mha b.nii");
  const std::string     bytes = m_Folder.Read("b.nii");
  std::array<float, 12> sform{};
  std::memcpy(sform.data(), &bytes[280], sizeof(sform));
  EXPECT_THAT(sform, ::testing::Pointwise(::testing::DoubleNear(1e-5), made.sform));

  Succeed("unwrap a.nii none.nrrd --range 0,65535 --background b.nii");
  EXPECT_THAT(PixelsOf(*ReadPlanes(m_Folder / "none.nrrd").real), ::testing::Each(::testing::DoubleNear(0, 1e-5)));
}

TEST_F(NiftiProgram, AResultKeepsFiveAxesAndTheShear)
{
  BuiltNifti made{ { 2, 2, 3 } };
  made.sform[1] = 0.001;
  m_Folder.Write("coils.nii", made.Header() + made.Voxels(12));
  const auto outcome = m_Folder.Run("convert coils.nii out.nii");
  EXPECT_THAT(outcome.err, HasSubstr("one series of 6 volumes"));
  const std::string result = m_Folder.Read("out.nii");
  EXPECT_EQ(result.substr(40, 12), made.Header().substr(40, 12));
  EXPECT_EQ(result.substr(280, 48), made.Header().substr(280, 48));
  const std::string floats = samples::FramesOfA<float>(12);
  EXPECT_EQ(result.substr(result.size() - floats.size()), floats);
}
} // namespace
} // namespace itk::optics::test
