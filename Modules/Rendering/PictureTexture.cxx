// SPDX-License-Identifier: Apache-2.0
#include "Rendering/PictureTexture.h"

#include "Core/detail/Error.h"
#include "Rendering/OpenGl.h"

#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>

namespace itk::optics::view
{
void
PictureTexture::Allocate(vtkOpenGLRenderWindow & window, const Plane & shape, const std::shared_ptr<Device> & device)
{
  if (const int most = vtkTextureObject::GetMaximumTextureSize(&window); std::max(shape.width, shape.height) > most)
  {
    throw Error(
      Text("OpenGL cannot show a picture of ", shape.width, " x ", shape.height, " pixels; its limit is ", most));
  }
  m_Link.reset();
  m_Object = vtkSmartPointer<vtkTextureObject>::New();
  m_Object->SetContext(&window);
  m_Object->SetWrapS(vtkTextureObject::ClampToEdge);
  m_Object->SetWrapT(vtkTextureObject::ClampToEdge);
  m_Object->SetMagnificationFilter(vtkTextureObject::Nearest);
  m_Object->SetMaxLevel(1000);
  m_Object->Allocate2D(shape.width, shape.height, 1, VTK_UNSIGNED_CHAR);
  // All levels exist before CUDA sees the texture, since adding one later would move it.
  m_Object->Activate();
  glGenerateMipmap(GL_TEXTURE_2D);
  m_Object->Deactivate();
  m_Texture->SetTextureObject(m_Object);
  m_Link = device->LinkTexture(m_Object->GetHandle());
  m_Device = device;
}

void
PictureTexture::Load(vtkOpenGLRenderWindow & window, const Picture & picture, bool isSmoothed)
{
  if (picture.GetGeneration() == m_Generation)
  {
    return;
  }
  Buffer &     buffer = *picture.GetResidentPixels().buffer;
  const auto & size = picture.GetBufferedRegion().GetSize();
  const Plane  pixels =
    Plane::Dense(buffer.Read(), PixelType::UInt8, static_cast<int>(size[0]), static_cast<int>(size[1]));
  if (!m_Object || m_Object->GetWidth() != size[0] || m_Object->GetHeight() != size[1] ||
      m_Device != buffer.GetDevice())
  {
    Allocate(window, pixels, buffer.GetDevice());
  }
  m_Object->SetMinificationFilter(isSmoothed ? vtkTextureObject::LinearMipmapLinear : vtkTextureObject::Nearest);
  m_Object->Activate();
  if (m_Link)
  {
    m_Link->Copy(pixels);
  }
  else
  {
    m_OnHost.resize(pixels.DenseBytes());
    m_Device->ThreadQueue()->Download(pixels, pixels.At(m_OnHost.data()));
    window.GetState()->vtkglPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, pixels.width, pixels.height, GL_RED, GL_UNSIGNED_BYTE, m_OnHost.data());
  }
  if (isSmoothed)
  {
    glGenerateMipmap(GL_TEXTURE_2D);
  }
  m_Object->Deactivate();
  m_Generation = picture.GetGeneration();
}
} // namespace itk::optics::view
