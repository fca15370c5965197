// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSchedule_h
#define itkOpticsSchedule_h

#include "Holography/detail/LinePass.h"
#include "Holography/detail/PropagationSettings.h"

namespace itk::optics
{
/** Where the data of one propagation lies. With null pointers it still yields passes of the right shapes. */
struct Stages
{
  Plane                          input;
  Plane                          rowSpectra; ///< angular spectrum only: the shape of `work`, and may be the same memory
  Plane                          work;
  Plane                          result;  ///< may be the ResultWithin `work`
  DisplayMap                     display; ///< for a result of 8 bits
  const Complex *                mean{};
  std::array<const Complex *, 4> tables{};
  int                            frames{ 1 }; ///< one below the other in each plane, and each with its mean
};

/** The mathematics of the three methods: each as a list of line passes, and the chirps that they multiply by.
 *
 * The Fresnel kernel is separable, so the convolution and the direct method take one pass over columns and one over
 * rows. Rows come last, where a picture can be written in whole cache lines. The angular spectrum takes three. */
class Schedule
{
public:
  /** Without `needsPhase` the result is right in amplitude only, which saves the direct method its outer chirp. */
  Schedule(const PropagationSettings & settings, bool needsPhase);

  struct Passes
  {
    std::array<LinePass, 3> list;
    int                     count{};
  };

  Passes
  GetPasses(const Stages & stages) const;

  /** What each of Stages::tables must hold. One of length zero is not used. */
  const std::array<Chirp, 4> &
  GetChirps() const
  {
    return m_Chirps;
  }

  /** Whether the first pass subtracts Stages::mean. */
  bool
  NeedsMean() const
  {
    return m_Settings.removeMean ||
           (m_Settings.padWithMean && m_Settings.method != PropagationSettings::Method::Direct);
  }

  /** Whether the first pass does not depend on the distance, and writes Stages::rowSpectra. */
  bool
  HasRowSpectra() const
  {
    return m_Settings.method == PropagationSettings::Method::AngularSpectrum;
  }

  /** Two schedules with the same key make the same row spectra of the same input. */
  using RowSpectraKey = std::array<int, 6>;
  RowSpectraKey
  GetRowSpectraKey() const;

  Plane
  Aperture(const Plane & input) const;

  Plane
  WorkShape() const;

  /** The part of the work plane where the last pass can leave the field. */
  Plane
  ResultWithin(const Plane & work) const;

private:
  /** Indices of the tables, for the axis x; that of y is the next. */
  static constexpr int Inner = 0;
  static constexpr int Outer = 2;

  void
  MakeDirectChirps(int axis, bool needsPhase);

  AngularTransfer
  MakeAngularTransfer() const;

  /** The highest bin that the band limit passes. */
  int
  BandLimit(int axis) const;

  /** A pass from the aperture's samples to the output's, with the FFTs and tables of a separable method. */
  LinePass
  Along(int axis, const Stages & stages) const;

  PropagationSettings  m_Settings;
  std::array<Chirp, 4> m_Chirps;
};
} // namespace itk::optics

#endif
