// SPDX-License-Identifier: Apache-2.0
#include "Core/CudaTexture.h"

// As cuda_gl_interop.h declares it. That header includes OpenGL's, which a build without the viewer need not have.
extern "C" cudaError_t
cudaGraphicsGLRegisterImage(cudaGraphicsResource ** resource,
                            unsigned int            image,
                            unsigned int            target,
                            unsigned int            flags);

namespace itk::optics::cuda
{
namespace
{
constexpr unsigned int GlTexture2d = 0x0DE1;

class CudaTextureLink final : public TextureLink
{
public:
  CudaTextureLink(Context & context, cudaGraphicsResource * resource)
    : m_Context(context)
    , m_Resource(resource, cudaGraphicsUnregisterResource)
  {}

  void
  Copy(const Plane & picture) override
  {
    const DeviceScope      scope(m_Context.Ordinal());
    cudaStream_t           stream = m_Context.Stream();
    cudaGraphicsResource * resource = m_Resource.get();
    Check(cudaGraphicsMapResources(1, &resource, stream), "take a texture from OpenGL");
    cudaArray_t texels = nullptr;
    cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&texels, resource, 0, 0);
    if (status == cudaSuccess)
    {
      status = cudaMemcpy2DToArrayAsync(
        texels, 0, 0, picture.data, picture.stride, picture.width, picture.height, cudaMemcpyDeviceToDevice, stream);
    }
    Check(cudaGraphicsUnmapResources(1, &resource, stream), "give a texture back to OpenGL");
    Check(status, "fill a texture");
  }

private:
  Context &                                                                      m_Context;
  std::unique_ptr<cudaGraphicsResource, cudaError_t (*)(cudaGraphicsResource *)> m_Resource;
};
} // namespace

std::unique_ptr<TextureLink>
LinkOpenGlTexture(Context & context, unsigned int name)
{
  const DeviceScope      scope(context.Ordinal());
  cudaGraphicsResource * resource = nullptr;
  if (cudaGraphicsGLRegisterImage(&resource, name, GlTexture2d, cudaGraphicsRegisterFlagsWriteDiscard) != cudaSuccess)
  {
    cudaGetLastError(); // clears it
    return nullptr;
  }
  return std::make_unique<CudaTextureLink>(context, resource);
}
} // namespace itk::optics::cuda
