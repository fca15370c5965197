// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFieldEngine_h
#define itkOpticsFieldEngine_h

#include "Core/detail/DataManager.h"
#include "Holography/detail/HolographyKernels.h"
#include "Holography/detail/Schedule.h"

#include <optional>

namespace itk::optics
{
/** Work memory that only grows, for an algorithm whose needs change from one step to the next. */
class WorkBuffer
{
public:
  /** The contents stay as long as the device does, and no more is asked for than before. */
  void *
  Reserve(const DataManager & data, std::size_t bytes)
  {
    m_Bytes = m_Buffer.GetDevice() == data.device ? std::max(m_Bytes, bytes) : bytes;
    m_Buffer.Resize(data.device, m_Bytes);
    return m_Buffer.Write();
  }

  template <typename TValue>
  TValue *
  Take(const DataManager & data, std::size_t count)
  {
    return static_cast<TValue *>(Reserve(data, count * sizeof(TValue)));
  }

  Plane
  Field(const DataManager & data, int width, int height)
  {
    return Plane::Dense(
      Take<Complex>(data, static_cast<std::size_t>(width) * height), PixelType::Complex64, width, height);
  }

private:
  Buffer      m_Buffer;
  std::size_t m_Bytes{};
};

/** Throws an Error if the plane has more pixels than steps can count. */
Lattice
LatticeOf(const Plane & plane);

/** The kernels of holography together with the memory that they work in, for the algorithms that keep whole fields on
 * the device. Bind it at the start of each run. */
class FieldEngine
{
public:
  /** A chirp on the device, which is computed again only when it changes. */
  class Table
  {
  public:
    /** Null for a chirp of length zero. */
    const Complex *
    Holding(FieldEngine & engine, const Chirp & chirp, bool transformed = false);

  private:
    Buffer m_Values;
    Chirp  m_Chirp;
    bool   m_Transformed{};
  };

  /** How the source of a propagation relates to those before and after it. */
  enum class Source : std::uint8_t
  {
    Single,
    FirstOfMany,
    SameAsLast ///< with the same settings, too, but for the distance
  };

  void
  Bind(DataManager & data)
  {
    m_Data = &data;
    m_Bound = &m_Kernels.For(data.device, data.host);
  }

  DataManager &
  Data() const
  {
    return *m_Data;
  }

  void
  Run(const Lattice & lattice, const HolographyKernels::Step & step)
  {
    m_Bound->Run(lattice, step);
  }

  void
  Reduce(const Lattice & lattice, const HolographyKernels::Reduction & step, Totals * onDevice)
  {
    m_Bound->Reduce(lattice, step, onDevice);
  }

  /** Waits for the totals. */
  Totals
  Total(const Lattice & lattice, const HolographyKernels::Reduction & step);

  /** The root of the mean intensity. Waits for it. */
  double
  RootMeanSquare(const Plane & plane);

  void
  Transform(const LinePass & pass);

  /** On the device, until the next call or the next propagation of a new source. */
  const Complex *
  Mean(const Plane & source);

  /** `target` is dense, and may be the source if nothing is padded or masked. */
  void
  Propagate(const PropagationSettings & settings,
            const Plane &               source,
            const Plane &               target,
            Source                      kind,
            bool                        needsPhase = true);

  /** Blurs a dense float image by about `sigma` pixels. `spare` has its size. */
  void
  Blur(const Lattice & lattice, double sigma, float * image, float * spare);

private:
  DataManager *                  m_Data{};
  HolographyKernels *            m_Bound{};
  KernelCache<HolographyKernels> m_Kernels;
  WorkBuffer                     m_Scratch;
  WorkBuffer                     m_Totals;
  WorkBuffer                     m_Mean;
  WorkBuffer                     m_Work;
  WorkBuffer                     m_RowSpectra;
  std::array<Table, 4>           m_Tables;
};
} // namespace itk::optics

#endif
