// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDevice_h
#define itkOpticsDevice_h

#include "Core/detail/Plane.h"

#include <memory>
#include <string>

namespace itk::optics
{
/** An ordered line of work on a device. Each host thread has its own, so threads do not wait for each other. */
class Queue
{
public:
  virtual ~Queue() = default;

  /** Returns when the host's pixels may be changed again. */
  virtual void
  Upload(const Plane & host, const Plane & device) = 0;

  /** Returns when the host has the pixels. */
  virtual void
  Download(const Plane & device, const Plane & host) = 0;

  /** Copies within the device, and may return early. */
  virtual void
  Copy(const Plane & from, const Plane & to) = 0;

  /** Holds later work back until what `other` has been given so far is done. Does not block the host. */
  virtual void
  WaitFor(Queue & other) = 0;

  /** Blocks until all work is done. */
  virtual void
  Finish() = 0;

  /** Lets the work of our other queues go first. Call it before any other thread knows this one. */
  virtual void
  GiveWay()
  {}

  /** What other libraries know this queue by: its cudaStream_t. */
  virtual std::uintptr_t
  Handle() const
  {
    return 0;
  }

  /** Holds the later work of another library's queue back until this one's is done. */
  virtual void
  Precede(std::uintptr_t /*handle*/)
  {
    Finish();
  }
};

/** The base of each domain's kernel interface. Kernels run on the calling thread's queue. */
class Kernels
{
public:
  virtual ~Kernels() = default;
};

/** A way from a device's memory into an OpenGL texture of one 8-bit channel. Use it, and destroy it, with the
 * texture's context current. */
class TextureLink
{
public:
  virtual ~TextureLink() = default;

  /** Follows the work on the calling thread's queue, and OpenGL's later work follows it. */
  virtual void
  Copy(const Plane & picture) = 0;
};

/** Memory and queues of the CPU, of a GPU, or of a stand-in for a GPU. Safe to call from any thread. */
class Device
{
public:
  virtual ~Device() = default;

  virtual std::string
  Description() const = 0;

  /** Whether kernels can work on an itk::Image's pixels where they lie. */
  virtual bool
  SharesHostMemory() const = 0;

  /** The number of a GPU. */
  virtual int
  Ordinal() const
  {
    return 0;
  }

  virtual std::size_t
  FreeBytes() const = 0;

  /** Throws OutOfMemory. */
  virtual void *
  Allocate(std::size_t bytes) = 0;

  /** Waits for queued work that uses the memory. */
  virtual void
  Free(void * memory) noexcept = 0;

  /** Host memory that the device copies at full speed, or null if there is none. */
  virtual void *
  AllocatePinned(std::size_t bytes) = 0;

  virtual void
  FreePinned(void * memory) noexcept = 0;

  virtual std::shared_ptr<Queue>
  ThreadQueue() = 0;

  /** The device's own kernels for a domain, or null if it runs the CPU's. */
  virtual std::unique_ptr<Kernels>
  CreateKernels(const std::string & domain) = 0;

  /** Null unless this device also runs the current OpenGL context. */
  virtual std::unique_ptr<TextureLink>
  LinkTexture(unsigned int /*name*/)
  {
    return nullptr;
  }
};

/** The one symbol of the CUDA library. It returns a device that is never deleted, or null and the reason. That is
 * GPU `turn` modulo their number, or for a negative one the current GPU.
 * Raise the number in its name with every change to this file or to a kernel interface. */
#define ITK_OPTICS_OPEN_DEVICE itkOpticsOpenDevice14
using OpenDeviceFunction = Device * (*)(int turn, char * reason, std::size_t reasonSize);
} // namespace itk::optics

#endif
