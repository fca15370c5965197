// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPictureTexture_h
#define itkOpticsPictureTexture_h

#include "itkOpticsDeviceImage.h"

#include <vtkNew.h>
#include <vtkOpenGLTexture.h>
#include <vtkSmartPointer.h>
#include <vtkTextureObject.h>

namespace itk::optics::view
{
/** The texture of an 8-bit device image. If one GPU runs both CUDA and OpenGL, the pixels never visit the host. */
class PictureTexture
{
public:
  using Picture = OpticsDeviceImage<unsigned char, 3>;

  vtkTexture *
  Get() const
  {
    return m_Texture;
  }

  /** With the window's context current, which it must also be when the texture goes. Without `isSmoothed` a picture
   * that is drawn smaller is sampled, not averaged. */
  void
  Load(vtkOpenGLRenderWindow & window, const Picture & picture, bool isSmoothed);

  bool
  StaysOnDevice() const
  {
    return m_Link != nullptr;
  }

private:
  void
  Allocate(vtkOpenGLRenderWindow & window, const Plane & shape, const std::shared_ptr<Device> & device);

  vtkNew<vtkOpenGLTexture>          m_Texture;
  vtkSmartPointer<vtkTextureObject> m_Object;
  std::shared_ptr<Device>           m_Device;
  std::unique_ptr<TextureLink>      m_Link;
  std::vector<std::uint8_t>         m_OnHost;
  std::uint64_t                     m_Generation{};
};
} // namespace itk::optics::view

#endif
