// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsProgramFixture_h
#define itkOpticsProgramFixture_h

#include "Core/detail/Plugin.h"
#include "Support/Files.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
inline bool
HasAravis()
{
  return std::filesystem::exists(PluginPath("libITKOpticsAravis.so"));
}

/** Runs itk-optics in a folder of its own. */
class ProgramFixture : public ::testing::Test
{
protected:
  /** Expects success and silence on stderr. */
  std::string
  Succeed(const std::string & arguments) const
  {
    const auto outcome = m_Folder.Run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments;
    EXPECT_EQ(outcome.err, "") << arguments;
    return outcome.out;
  }

  /** Expects one line with `cause`, and the folder as it was. */
  void
  Fail(const std::string & arguments,
       int                 status,
       const std::string & cause,
       const std::string & before = "true",
       const std::string & launcher = "") const
  {
    const auto names = m_Folder.Names();
    const auto outcome = m_Folder.Run(arguments, before, launcher);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause)) << arguments;
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
    EXPECT_EQ(m_Folder.Names(), names) << arguments;
  }

  Folder m_Folder;
};
} // namespace itk::optics::test

#endif
