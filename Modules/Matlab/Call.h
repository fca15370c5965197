// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCall_h
#define itkOpticsCall_h

#include "Core/detail/Error.h"
#include "Matlab/Arrays.h"
#include "itkOpticsBackends.h"

#include <map>

namespace itk::optics::matlab
{
/** The arguments are wrong: the error itkoptics:usage. */
class UsageError : public Error
{
public:
  using Error::Error;
};

/** The arguments of one call, after the command's name, and its results. */
class Call
{
public:
  /** `positionals` names the arguments that come before the pairs of name and value. */
  Call(const std::vector<std::string> & positionals, const std::vector<const mxArray *> & arguments);

  /** Names are matched whatever their case. An empty array is as good as none. */
  bool
  Has(const std::string & name) const;

  /** Throws if it is missing. */
  const mxArray *
  Take(const std::string & name);

  template <typename TImage>
  typename TImage::Pointer
  TakeImage(const std::string & name)
  {
    return ToImage<TImage>(Take(name), name);
  }

  std::vector<double>
  TakeNumbers(const std::string & name, std::size_t least, std::size_t most);

  double
  TakeNumber(const std::string & name)
  {
    return TakeNumbers(name, 1, 1).front();
  }

  /** The place of the value among `words`, or 0 if there is none. */
  std::size_t
  TakeChoice(const std::string & name, const std::vector<std::string> & words);

  /** Calls a filter's setter if the value is given. */
  template <typename TFilter, typename TBase, typename TValue>
  void
  Set(const std::string & name, TFilter & filter, void (TBase::*setter)(TValue))
  {
    if (Has(name))
    {
      const double value = TakeNumber(name);
      if (std::is_integral_v<TValue> && (value < 0 || value > 1e9 || value != std::floor(value)))
      {
        throw UsageError(name + " must be a whole number that is not negative");
      }
      (filter.*setter)(static_cast<TValue>(value));
    }
  }

  /** Runs the filter, once all arguments have been taken, and makes its output the first result. */
  template <typename TFilter>
  void
  Run(TFilter & filter)
  {
    if (Has("Backend"))
    {
      filter.SetBackend(static_cast<OpticsEnums::Backend>(TakeChoice("Backend", { "auto", "cpu", "cuda" })));
    }
    RequireAllTaken();
    filter.Update();
    result = ToArray(*filter.GetOutput());
    findings["backend"] = mxCreateString(filter.GetBackendUsed() == OpticsEnums::Backend::CUDA ? "cuda" : "cpu");
  }

  void
  Note(const std::string & name, double value)
  {
    findings[name] = mxCreateDoubleScalar(value);
  }

  mxArray *                        result{};
  std::map<std::string, mxArray *> findings; ///< the fields of the second result
  std::vector<std::string>         warnings;

private:
  void
  RequireAllTaken() const;

  struct Argument
  {
    std::string     name;
    const mxArray * value;
    bool            isTaken{};
  };

  std::map<std::string, Argument> m_Arguments;
};

void
Unwrap(Call & call);

void
Quadrature(Call & call);

void
Camera(Call & call);
} // namespace itk::optics::matlab

#endif
