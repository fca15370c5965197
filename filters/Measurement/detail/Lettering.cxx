// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Lettering.h"

#include <map>

namespace itk::optics
{
namespace
{
constexpr int LetterColumns = 5;
constexpr int LetterDots = 9 * LetterColumns;

/** Nine rows of five dots, as the bits from the highest on. The last two rows hang below the line. */
std::uint64_t
DotsOf(char letter)
{
  static const std::map<char, std::uint64_t> letters{
    { '0', 0x0e8c6318b800 }, { '1', 0x046108423800 }, { '2', 0x0e8844447c00 }, { '3', 0x0e884c18b800 },
    { '4', 0x0232a5f10800 }, { '5', 0x1f878218b800 }, { '6', 0x06443d18b800 }, { '7', 0x1f0884421000 },
    { '8', 0x0e8c5d18b800 }, { '9', 0x0e8c5e113000 }, { 'a', 0x000382f8bc00 }, { 'b', 0x1087a318f800 },
    { 'c', 0x0003e1083c00 }, { 'd', 0x010be318bc00 }, { 'e', 0x0003a3f83c00 }, { 'f', 0x064790842000 },
    { 'g', 0x0003e318bc2e }, { 'h', 0x1087a318c400 }, { 'i', 0x040308423800 }, { 'j', 0x020184210a4c },
    { 'k', 0x1084a9c94400 }, { 'l', 0x0c2108423800 }, { 'm', 0x0006ab5ad400 }, { 'n', 0x0007a318c400 },
    { 'o', 0x0003a318b800 }, { 'p', 0x0007a318fa10 }, { 'q', 0x0003e318bc21 }, { 'r', 0x0005b3084000 },
    { 's', 0x0003e0e0f800 }, { 't', 0x084790841c00 }, { 'u', 0x00046318bc00 }, { 'v', 0x000462a51000 },
    { 'w', 0x0004635aa800 }, { 'x', 0x000454454400 }, { 'y', 0x00046318bc2e }, { 'z', 0x0007c4447c00 },
    { '.', 0x000000063000 }, { ',', 0x000000063100 }, { '-', 0x00003c000000 }, { '+', 0x00213e420000 },
    { '_', 0x0000000003e0 }, { ':', 0x006300063000 }, { 'M', 0x11dd6b18c400 }, { 'T', 0x1f2108421000 },
    { 'F', 0x1f843d084000 }
  };
  return letters.count(letter) > 0 ? letters.at(letter) : 0;
}
} // namespace

void
Lettering::Print(Sketch & sketch, int left, int top, const std::string & text) const
{
  for (const char letter : text)
  {
    const std::uint64_t dots = DotsOf(letter);
    for (int at = 0; at < LetterDots; ++at)
    {
      for (int part = 0; (dots >> (LetterDots - 1 - at) & 1) != 0 && part < dot * dot; ++part)
      {
        sketch.Set(left + at % LetterColumns * dot + part % dot, top + at / LetterColumns * dot + part / dot, colour);
      }
    }
    left += WidthOf(" ");
  }
}
} // namespace itk::optics
