// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFitsFile_h
#define itkOpticsFitsFile_h

#include <fitsio.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** An open file of CFITSIO's, at one of its units. Everything throws an Error that names the cause but not the file. */
class FitsFile
{
public:
  /** To write, it replaces any earlier file. */
  FitsFile(const std::string & path, bool writes);
  FitsFile(const FitsFile &) = delete;
  FitsFile &
  operator=(const FitsFile &) = delete;
  ~FitsFile();

  /** function(file, arguments..., status) */
  template <typename TFunction, typename... TArguments>
  void
  Call(TFunction function, TArguments... arguments)
  {
    int status = 0;
    function(m_File, arguments..., &status);
    Check(status);
  }

  /** False beyond the last. Units count from 1. */
  bool
  MoveTo(int unit);

  /** The sides of the unit's image; none if it has no pixels or is a table. */
  std::vector<long long>
  Sides();

  /** A keyword's value without its quotes, or nothing. */
  std::string
  Value(const std::string & keyword);

  double
  NumberOr(const std::string & keyword, double fallback);

  /** Of a compressed image, those that it would have if it were not. */
  std::vector<std::string>
  Cards();

  /** One whose keyword the standard forbids becomes a comment. */
  void
  WriteCard(const std::string & card);

  /** Throws if the file ends before the unit's pixels do. */
  void
  RequireData();

  /** Finishes writing. */
  void
  Close();

private:
  static void
  Check(int status);

  /** Some cameras leave out the padding of the last block, without which CFITSIO cannot read that. Returns false for
   * any other file. */
  bool
  MapWithPadding(const std::string & path);

  std::shared_ptr<void>                  m_Mapping;
  void *                                 m_Padded{}; ///< CFITSIO keeps the addresses of these two
  std::size_t                            m_PaddedBytes{};
  std::size_t                            m_Lacking{};
  std::unique_lock<std::recursive_mutex> m_Lock; ///< if CFITSIO was built without threads
  fitsfile *                             m_File{};
};

/** The primary unit's cards that an extension does not have itself, and then the extension's. */
std::vector<std::string>
InheritCards(const std::vector<std::string> & primary, const std::vector<std::string> & extension);

/** The cards that still hold for new pixels with so many axes. */
std::vector<std::string>
CardsToKeep(const std::vector<std::string> & cards, unsigned int axes);
} // namespace itk::optics::io

#endif
