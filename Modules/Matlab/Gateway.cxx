// SPDX-License-Identifier: Apache-2.0
// The MEX function itkoptics, which itkoptics.m describes.
#include "IO/Support/ItkErrors.h"
#include "Matlab/Call.h"
#include "itksys/SystemTools.hxx"

#include <cstdio>

namespace itk::optics::matlab
{
namespace
{
void
Dispatch(int resultCount, mxArray ** results, const std::vector<const mxArray *> & arguments)
{
  struct Command
  {
    std::vector<std::string> positionals;
    void (*run)(Call &);
  };
  const std::map<std::string, Command> commands{ { "unwrap", { { "wrapped" }, Unwrap } },
                                                 { "quadrature", { { "mixed" }, Quadrature } },
                                                 { "camera", { { "scene", "wavelengths" }, Camera } } };
  const auto command = commands.find(arguments.empty() ? "" : ToText(arguments.front(), "the command"));
  if (command == commands.end())
  {
    throw UsageError("the first argument is 'unwrap', 'quadrature' or 'camera'");
  }
  if (resultCount > 2)
  {
    throw UsageError("there are two results at most");
  }
  Call call(command->second.positionals, { arguments.begin() + 1, arguments.end() });
  command->second.run(call);

  results[0] = call.result;
  if (resultCount == 2)
  {
    results[1] = mxCreateStructMatrix(1, 1, 0, nullptr);
    for (const auto & [name, value] : call.findings)
    {
      mxSetFieldByNumber(results[1], 0, mxAddField(results[1], name.c_str()), value);
    }
  }
  for (const std::string & warning : call.warnings)
  {
    mexWarnMsgIdAndTxt("itkoptics:input", "%s", warning.c_str());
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
  }
  // MATLAB need not unwind the stack, so the error is raised where nothing is left to destroy.
  std::array<char, 1024> message{};
  const char *           identifier = "itkoptics:failed";
  try
  {
    matlab::Dispatch(nlhs, plhs, std::vector<const mxArray *>(prhs, prhs + nrhs));
    return;
  }
  catch (const itk::ExceptionObject & error)
  {
    std::string cause = io::CauseOf(error);
    itksys::SystemTools::ReplaceString(cause, "SetInputRange", "'Range'");
    std::snprintf(message.data(), message.size(), "%s", cause.c_str());
  }
  catch (const std::exception & error)
  {
    identifier = dynamic_cast<const matlab::UsageError *>(&error) ? "itkoptics:usage" : identifier;
    std::snprintf(message.data(), message.size(), "%s", error.what());
  }
  mexErrMsgIdAndTxt(identifier, "%s", message.data());
}
