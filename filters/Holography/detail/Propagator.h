// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPropagator_h
#define itkOpticsPropagator_h

#include "Core/detail/DataManager.h"
#include "Holography/detail/Display.h"
#include "Holography/detail/Schedule.h"
#include "Holography/detail/StripRunner.h"

namespace itk::optics
{
/** Carries out a Schedule on any device: decides where its data lies, and keeps from one run to the next what a new
 * frame or a new distance can use. */
class Propagator
{
public:
  /** Writes the field to the output or, given a display, its picture. */
  void
  Run(DataManager & data, const PropagationSettings & settings, Display * display);

  /** Whether the last run kept the field on the host and worked in strips. */
  bool
  UsedStrips() const
  {
    return m_UsedStrips;
  }

private:
  struct Job;

  /** Makes room for a run with all data on the device. False if the limit or the device does not allow it. */
  bool
  Reserve(const Job & job, bool keepRowSpectra);

  void
  RunResident(const Job & job, bool keepRowSpectra);

  void
  RunInStrips(const Job & job);

  void
  ReleaseImages(DataManager & data);

  void
  ReserveTables(const Job & job);

  /** Sets the tables and the mean of `stages`, and computes the tables that have changed. */
  Complex *
  PrepareTables(const Job & job, Stages & stages);

  KernelCache<HolographyKernels> m_Kernels;
  KernelCache<HolographyKernels> m_HostKernels;
  StripRunner                    m_Strips;
  bool                           m_UsedStrips{};

  Buffer                  m_Work;
  Buffer                  m_Scratch;
  Buffer                  m_Tables;
  std::array<Chirp, 4>    m_Tabulated;
  Buffer                  m_RowSpectra;
  std::uint64_t           m_RowSpectraGeneration{};
  Schedule::RowSpectraKey m_RowSpectraKey{};
};
} // namespace itk::optics

#endif
