// SPDX-License-Identifier: Apache-2.0
#include "itkObject.h"

#include <gtest/gtest.h>

#include <cstdlib>

int
main(int argc, char * argv[])
{
  ::testing::InitGoogleTest(&argc, argv);
  unsetenv("ITKOPTICS_BACKEND");          // each test names its back end
  itk::Object::GlobalWarningDisplayOff(); // many undersample on purpose
  return RUN_ALL_TESTS();
}
