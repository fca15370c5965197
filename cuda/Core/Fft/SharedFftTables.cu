// SPDX-License-Identifier: Apache-2.0
#include "Core/Fft/SharedFftTables.h"

#include <algorithm>

namespace itk::optics::cuda
{
namespace
{
/** The fewest radices whose product is `length`, and of those the most even; none if there are none. */
std::vector<int>
Factorise(int length)
{
  std::array<int, 3> powers{};
  for (int i = 0; i < 3; ++i)
  {
    for (const int prime = std::array{ 2, 3, 5 }[i]; length % prime == 0; length /= prime)
    {
      ++powers[i];
    }
  }
  std::vector<int> best;
  const auto       cost = [](const std::vector<int> & radices) {
    return std::pair{ radices.size(), -*std::min_element(radices.begin(), radices.end()) };
  };
  for (int tens = 0; length == 1 && tens <= powers[2]; ++tens)
  {
    for (int sixes = 0; sixes <= powers[1] && tens + sixes <= powers[0]; ++sixes)
    {
      std::vector<int> radices(tens, 10);
      radices.insert(radices.end(), powers[2] - tens, 5);
      radices.insert(radices.end(), sixes, 6);
      radices.insert(radices.end(), (powers[1] - sixes) / 2, 9);
      radices.insert(radices.end(), (powers[1] - sixes) % 2, 3);
      for (int twos = powers[0] - tens - sixes, stages = (twos + 3) / 4; stages > 0; twos -= twos / stages, --stages)
      {
        radices.push_back(1 << twos / stages);
      }
      best = radices.size() > 1 && (best.empty() || cost(radices) < cost(best)) ? radices : best;
    }
  }
  const auto rank = [](int radix) { return std::find(FftRadices.begin(), FftRadices.end(), radix); };
  std::sort(best.begin(), best.end(), std::greater<>());
  if (!best.empty())
  {
    std::iter_swap(best.end() - 1,
                   std::min_element(best.begin(), best.end(), [&](int a, int b) { return rank(a) < rank(b); }));
  }
  return best;
}

int
SlotsOf(int length, int lastRadix)
{
  return length / lastRadix * (lastRadix | 1);
}

unsigned
ReciprocalOf(int divisor)
{
  return 0xffffffffU / divisor + 1;
}
} // namespace

bool
SharedFftTables::Takes(const Context & context, int length, int lines)
{
  const std::vector<int> radices = Factorise(length);
  return !radices.empty() && radices.size() <= SharedFftPlan::MostStages &&
         sizeof(Complex) * SlotsOf(length, radices.back()) * lines <= context.Properties().sharedMemPerBlockOptin;
}

SharedFftTables::SharedFftTables(Context & context, int length, bool isRows)
{
  const std::vector<int> radices = Factorise(length);
  plan.length = length;
  plan.stageCount = static_cast<int>(radices.size());
  plan.gapReciprocal = radices.back() % 2 == 0 ? ReciprocalOf(radices.back()) : 0;
  plan.slots = SlotsOf(length, radices.back());
  std::vector<Complex> factors;
  for (int stage = 0, span = length; stage < plan.stageCount; span /= radices[stage++])
  {
    const int stride = span / radices[stage];
    plan.stages[stage] = { radices[stage],       length / radices[stage], stride,
                           ReciprocalOf(stride), plan.Slot(stride),       static_cast<int>(factors.size()) };
    for (int power = 1; power < radices[stage]; power *= 2)
    {
      for (int j = 0; j < stride; ++j)
      {
        const double angle = -2 * Pi * power * j / span;
        factors.push_back({ static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle)) });
      }
    }
  }
  twiddles = { context, factors };
  plan.twiddles = twiddles.Get();

  // The digits of a sample's number, in reverse order, are its frequency.
  frequencyAt.resize(length);
  slotOf.resize(length);
  for (int sample = 0; sample < plan.length; ++sample)
  {
    for (int stage = plan.stageCount - 1; stage >= 0; --stage)
    {
      const FftStage & digit = plan.stages[stage];
      frequencyAt[sample] = frequencyAt[sample] * digit.radix + sample / digit.stride % digit.radix;
    }
    slotOf[frequencyAt[sample]] = plan.Slot(sample);
  }
  std::vector<int> firsts;
  for (int sample = 0; sample < length; sample += radices.back())
  {
    firsts.push_back(frequencyAt[sample]);
  }
  frequencies = { context, firsts };
  plan.frequencies = frequencies.Get();

  const std::size_t room = context.Properties().sharedMemPerBlockOptin;
  const int         shortRows = (length <= 1024 ? 1 : 0) + (length <= 256 ? 1 : 0);
  logLines = isRows ? shortRows : 2;
  while (SharedBytes() > room)
  {
    --logLines;
  }
  const int butterflies = length / *std::max_element(radices.begin(), radices.end()) << logLines;
  threads = std::clamp((butterflies + 31) / 32 * 32, 64, MostThreads);
}
} // namespace itk::optics::cuda
