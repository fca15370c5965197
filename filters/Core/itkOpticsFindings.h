// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFindings_h
#define itkOpticsFindings_h

#include <string>
#include <variant>
#include <vector>

namespace itk
{
/** \class OpticsFindings
 * \brief What a workflow has chosen and measured, under the keys of the command's report.
 *
 * A key such as "frames/residues" has a number for each frame, which is NaN until that frame is computed.
 *
 * \ingroup Optics
 */
class OpticsFindings
{
public:
  using Value = std::variant<bool, double, std::string, std::vector<double>>;
  using Entries = std::vector<std::pair<std::string, Value>>;

  /** In the order in which they were first set. */
  const Entries &
  GetEntries() const
  {
    return m_Entries;
  }

  bool
  Has(const std::string & key) const;

  /** A single number or a truth value is a list of one. Empty if there is no such key. */
  std::vector<double>
  GetNumbers(const std::string & key) const;

  /** The first of those, or NaN. */
  double
  GetNumber(const std::string & key) const;

  /** Empty if there is no such text. */
  std::string
  GetText(const std::string & key) const;

  /** Each once. */
  const std::vector<std::string> &
  GetWarnings() const
  {
    return m_Warnings;
  }

  /** Takes a truth value, a number, a text, or a range of numbers. */
  template <typename TValue>
  void
  Set(const std::string & key, const TValue & value)
  {
    if constexpr (std::is_same_v<TValue, bool> || std::is_same_v<TValue, Value>)
    {
      this->At(key) = value;
    }
    else if constexpr (std::is_arithmetic_v<TValue>)
    {
      this->At(key) = static_cast<double>(value);
    }
    else if constexpr (std::is_convertible_v<TValue, std::string>)
    {
      this->At(key) = std::string(value);
    }
    else
    {
      this->At(key) = std::vector<double>(value.begin(), value.end());
    }
  }

  /** An empty one is passed over. */
  void
  Warn(const std::string & warning);

  /** Sets all that `others` has, and takes its warnings. */
  void
  Add(const OpticsFindings & others);

private:
  const Value *
  Find(const std::string & key) const;

  Value &
  At(const std::string & key);

  Entries                  m_Entries;
  std::vector<std::string> m_Warnings;
};
} // namespace itk

#endif
