// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesWriter_h
#define itkOpticsSeriesWriter_h

#include "itkOpticsSeriesFilter.h"

namespace itk
{
/** \class OpticsSeriesWriter
 * \brief Streams a workflow's result, an image or an OpticsImageFile to a file, a frame at a time.
 *
 * The name chooses the format: .nrrd, .seq.nrrd, .mha, .nii, .nii.gz, .fits, .npy, .tif or .mat get float32 or
 * complex64, with the pixel size, the values' unit, the frame interval and the axes as far as the format has a place
 * for them. A .png gets an 8-bit picture. Files appear whole or not at all, so a failure spoils no earlier one.
 * The file of an OpticsImageFile that is being read is refused.
 *
 * \code
 * auto writer = itk::OpticsSeriesWriter::New();
 * writer->SetInput(workflow->GetResult());
 * writer->SetFileName("opd.tif");
 * writer->Update();
 * \endcode
 *
 * \ingroup Optics
 */
class OpticsSeriesWriter : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsSeriesWriter);

  using Self = OpticsSeriesWriter;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsSeriesWriter);

  /** An output of a workflow, or whatever a workflow takes as its input. */
  void
  SetInput(const DataObject * series);

  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** Also writes another output of the same workflow, such as its residues, in the same pass. */
  void
  AddFile(const DataObject * output, const std::string & fileName);

  void
  Update();

protected:
  OpticsSeriesWriter() = default;
  ~OpticsSeriesWriter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  DataObject::ConstPointer                        m_Input;
  ProcessObject::Pointer                          m_Source; ///< which an image does not keep alive
  std::string                                     m_FileName;
  std::map<DataObject::ConstPointer, std::string> m_FurtherFiles;
};
} // namespace itk

#endif
