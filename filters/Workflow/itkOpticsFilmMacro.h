// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilmMacro_h
#define itkOpticsFilmMacro_h

/** Declares the settings by which the frames of a film are steadied. */
#define itkOpticsFilmMacro()                                                                                           \
  /** By default each frame is shifted, turned and destretched. */                                                     \
  itkOpticsSettingMacro(Steadying, WorkflowEnums::Steadying, WorkflowEnums::Steadying::Destretch);                     \
  /** The side of the patches that are matched, 64 pixels by default. It should span two granules. */                  \
  itkOpticsSettingMacro(PatchSize, unsigned int, 64);                                                                  \
  /** A stretch that is steady over so many frames is the object's own flow, and stays. The default is 21. */          \
  itkOpticsSettingMacro(TrendLength, unsigned int, 21);                                                                \
  /** What a pixel gets that its frame does not cover. The default is NaN. */                                          \
  itkOpticsSettingMacro(FillValue, double, NAN)

#endif
