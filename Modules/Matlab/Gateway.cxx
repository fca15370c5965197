// SPDX-License-Identifier: Apache-2.0
// The MEX function itkoptics, which itkoptics.m describes.
#include "Core/detail/SeriesEngine.h"
#include "Matlab/Call.h"
#include "itksys/SystemTools.hxx"

#include <cstdio>

namespace itk::optics::matlab
{
namespace
{
/** A finding's key as a field's name. Lengths are in millimetres throughout, so that is not said. */
void
SetField(mxArray * info, std::string key, mxArray * value)
{
  itksys::SystemTools::ReplaceString(key, "/", "_");
  key.erase(key.size() - (itksys::SystemTools::StringEndsWith(key, "_mm") ? 3 : 0));
  mxSetFieldByNumber(info, 0, mxAddField(info, key.c_str()), value);
}

mxArray *
ToArray(const OpticsFindings & findings, const std::string & key, const OpticsFindings::Value & value)
{
  if (const auto * text = std::get_if<std::string>(&value))
  {
    return mxCreateString(text->c_str());
  }
  if (const auto * truth = std::get_if<bool>(&value))
  {
    return mxCreateLogicalScalar(*truth);
  }
  const std::vector<double> numbers = findings.GetNumbers(key);
  mxArray *                 array = mxCreateDoubleMatrix(1, static_cast<mwSize>(numbers.size()), mxREAL);
  std::copy(numbers.begin(), numbers.end(), mxGetPr(array));
  return array;
}

/** `identifier` is kept as that of an error at each stage. */
void
Dispatch(int resultCount, mxArray ** results, const std::vector<const mxArray *> & given, const char *& identifier)
{
  identifier = "itkoptics:usage";
  const Job job = JobOf(given.empty() ? "" : ToText(given.front(), "the command"));
  if (resultCount > 2)
  {
    throw UsageError("there are two results at most");
  }
  mxArray *      info = mxCreateStructMatrix(1, 1, 0, nullptr);
  OpticsFindings findings;
  const auto     run = [&] {
    cli::InputFiles      files;
    const cli::Arguments arguments = ParseCall(job, { given.begin() + 1, given.end() }, files);
    cli::RequireNeeds(job.table.parameters, arguments);
    identifier = "itkoptics:failed";
    files.Begin(arguments);
    const OpticsSeriesFilter::Pointer workflow = job.table.create();
    cli::Configure(job.table, arguments, files, *workflow);
    workflow->UpdateOutputInformation();
    SeriesSink sink;
    for (const auto & [name, header] : workflow->GetEngine().Outputs())
    {
      mxArray * further = nullptr;
      sink.take[name] = StartArray(header, name == SeriesEngine::Result ? results[0] : further);
      if (further)
      {
        SetField(info, itksys::SystemTools::LowerCase(name) + "_map", further);
      }
    }
    workflow->Stream(sink);
    findings = workflow->GetFindings();
    findings.Add(files.findings);
    cli::WarnOfUnused(job.table.parameters, arguments, files, findings);
  };
  Rewording(run, [&](const std::string & cause) { return InMatlabWords(cause, job); });
  for (const auto & [key, value] : findings.GetEntries())
  {
    SetField(info, key, ToArray(findings, key, value));
  }
  if (resultCount == 2)
  {
    results[1] = info;
  }
  for (const std::string & warning : findings.GetWarnings())
  {
    mexWarnMsgIdAndTxt("itkoptics:input", "%s", InMatlabWords(warning, job).c_str());
  }
}
} // namespace
} // namespace itk::optics::matlab

extern "C" void
mexFunction(int nlhs, mxArray * plhs[], int nrhs, const mxArray * prhs[]) // NOLINT(modernize-avoid-c-arrays)
{
  using namespace itk::optics;
  if (!mexIsLocked())
  {
    mexLock(); // ITK's threads outlive `clear mex`
    itk::Object::GlobalWarningDisplayOff();
  }
  // MATLAB need not unwind the stack, so the error is raised where nothing is left to destroy.
  std::array<char, 1024> message{};
  const char *           identifier = "itkoptics:failed";
  try
  {
    matlab::Dispatch(nlhs, plhs, std::vector<const mxArray *>(prhs, prhs + nrhs), identifier);
    return;
  }
  catch (const std::exception & error)
  {
    std::snprintf(message.data(), message.size(), "%s", error.what());
  }
  mexErrMsgIdAndTxt(identifier, "%s", message.data());
}
