// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSensorFile_h
#define itkOpticsSensorFile_h

#include "itkLensWorkflowBase.h"

namespace itk
{
/** \class OpticsSensorFile
 * \brief Reads the description of a sensor, a small JSON file, into a workflow's settings.
 *
 * \ingroup Optics
 */
class OpticsSensorFile : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsSensorFile);

  using Self = OpticsSensorFile;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsSensorFile);

  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** Sets what the file has, and leaves the rest. An MtfWorkflow takes the pitch and the fill factor alone. What cannot
   * be read throws an ExceptionObject that names the file and the cause. */
  void
  ApplyTo(LensWorkflowBase * workflow) const;

protected:
  OpticsSensorFile() = default;
  ~OpticsSensorFile() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  std::string m_FileName;
};
} // namespace itk

#endif
