// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/TransformFile.h"

#include "Support/Devices.h"
#include "Support/Files.h"
#include "itkEuler2DTransform.h"
#include "itkHDF5TransformIO.h"
#include "itkImage.h"
#include "itkMatlabTransformIO.h"
#include "itkOpticsCompatibility.h"
#include "itksys/SystemTools.hxx"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr const char * Affine = "#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_2_2\n"
                                "Parameters: 1.5 0.25 -0.5 2 3 4\nFixedParameters: 10 20\n";

class TransformFile : public ::testing::Test
{
protected:
  static void
  Expect(const std::string & path, const AffineMap & expected, std::size_t index = 0)
  {
    const auto grid = Image<float, 2>::New();
    EXPECT_THAT(ToAffineMap(io::ReadTransforms(path).at(index).GetMatrix(*grid, *grid)),
                Pointwise(DoubleNear(1e-12), expected));
  }

  std::string
  Changed(const char * from, const char * to) const
  {
    std::string text = Affine;
    itksys::SystemTools::ReplaceString(text, from, to);
    return m_Folder.Write("changed.tfm", text);
  }

  Folder m_Folder;
};

TEST_F(TransformFile, ReadsTextHoweverItWasSaved)
{
  const AffineMap expected{ 1.5, 0.25, -7, -0.5, 2, -11 };
  for (const auto & [from, to] : { std::pair{ "", "" },
                                   { "\n", "\r\n" },
                                   { "\n", "\r" },
                                   { "#Insight", "\xef\xbb\xbf#Insight" },
                                   { "double", "float" },
                                   { " ", " \t" },
                                   { "20\n", "20" } })
  {
    Expect(Changed(from, to), expected);
  }
  std::string wide = "\xff\xfe";
  for (const char letter : std::string(Affine))
  {
    wide += { letter, '\0' };
  }
  Expect(m_Folder.Write("wide.txt", wide), expected);
}

TEST_F(TransformFile, ComposesAndFlattens)
{
  // The last part acts first.
  Expect(m_Folder.Write("composite.tfm",
                        "Transform: CompositeTransform_double_2_2\n"
                        "Transform: ScaleTransform_double_2_2\nParameters: 2 3\nFixedParameters: 0 0\n"
                        "Transform: TranslationTransform_double_2_2\nParameters: 1 1\nFixedParameters:\n"),
         { 2, 0, 2, 0, 3, 3 });
  const std::string euler = "Transform: Euler3DTransform_double_3_3\nFixedParameters: 0 0 0\nParameters: ";
  Expect(m_Folder.Write("slicer.tfm", euler + "0 0 1.5707963267948966 5 6 0"), { 0, -1, 5, 1, 0, 6 });
  EXPECT_THAT(ErrorOf([&] { io::ReadTransforms(m_Folder.Write("tilted.tfm", euler + "0.1 0 0 5 6 0")); }),
              HasSubstr("out of its plane"));
}

TEST_F(TransformFile, ReadsItksBinaryFormats)
{
  const auto turn = Euler2DTransform<double>::New();
  turn->SetCenter(MakePoint(1.0, 0.0));
  turn->SetAngle(Pi / 2);
  for (const TransformIOBase::Pointer & writer :
       std::array<TransformIOBase::Pointer, 2>{ HDF5TransformIO::New(), MatlabTransformIO::New() })
  {
    const std::string                       path = m_Folder / writer->GetNameOfClass();
    TransformIOBase::ConstTransformListType list{ turn.GetPointer() };
    writer->SetFileName(path);
    writer->SetTransformList(list);
    writer->Write();
    Expect(path, { 0, -1, 1, 1, 0, -1 });

    const std::string bytes = m_Folder.Read(writer->GetNameOfClass());
    EXPECT_THAT(ErrorOf([&] { io::ReadTransforms(m_Folder.Write("cut", bytes.substr(0, bytes.size() - 20))); }),
                HasSubstr("cannot read"));
  }
}

TEST_F(TransformFile, ReadsWhatItWrote)
{
  const AffineMap second{ 1.0 / 3, 0.1, -7e-9, -0.5, 2, 1e3 };
  io::PendingFile file(m_Folder / "two.tfm", ".tfm");
  io::WriteTransforms(file, { CameraAlignment::MatrixType(IdentityMap), CameraAlignment::MatrixType(second) });
  file.Commit();
  Expect(file.Path(), IdentityMap, 0);
  Expect(file.Path(), second, 1);
}

TEST_F(TransformFile, NamesWhatIsWrong)
{
  const auto errorOf = [&](const char * from, const char * to) {
    return ErrorOf([&] { io::ReadTransforms(Changed(from, to)); });
  };
  EXPECT_THAT(errorOf("1.5", "1,5"), HasSubstr("'1,5' in its Parameters is not a number"));
  EXPECT_THAT(errorOf(" 3 4", " 3"), HasSubstr("5 Parameters where 6 belong"));
  EXPECT_THAT(errorOf("FixedParameters: 10 20\n", ""), HasSubstr("0 FixedParameters"));
  EXPECT_THAT(errorOf("Affine", "BSpline"), HasSubstr("linear"));
  EXPECT_THAT(errorOf("Affine", "Afine"), HasSubstr("no transform called"));
  EXPECT_THAT(errorOf(Affine, "1 0 0\n0 1 0\n"), HasSubstr("not an ITK transform file"));
}
} // namespace
} // namespace itk::optics::test
