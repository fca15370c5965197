// SPDX-License-Identifier: Apache-2.0
// Counts simulated embryos: embryo-benchmark [EMBRYOS_FOR_EACH_COUNT [FIRST_SEED [NOISE_NM [FLATTENING]]]]
#include "itkEmbryoSimulation.h"
#include "itkEmbryoWorkflow.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace
{
struct Outcome
{
  int    cells{};
  double error{};
  double confidence{};
  double seconds{};
};

Outcome
Count(itk::EmbryoSimulation & simulation, bool withDic)
{
  const auto workflow = itk::EmbryoWorkflow::New();
  workflow->SetInput(simulation.GetOutput());
  workflow->SetDIC(withDic ? simulation.GetDICOutput() : nullptr);
  const auto start = std::chrono::steady_clock::now();
  workflow->Measure();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const auto                          findings = workflow->GetFindings();
  const auto                          cells = static_cast<int>(simulation.GetNumberOfCells());
  return { cells, std::abs(findings.GetNumber("cell_count") - cells), findings.GetNumber("confidence"), time.count() };
}

template <typename TSelects>
void
PrintRow(const char * kind, double from, double to, const std::vector<Outcome> & outcomes, const TSelects & selects)
{
  int                count = 0;
  std::array<int, 3> within{};
  double             confidence = 0;
  double             seconds = 0;
  for (const Outcome & outcome : outcomes)
  {
    if (selects(outcome))
    {
      ++count;
      confidence += outcome.confidence;
      seconds += outcome.seconds;
      for (int most = 0; most < 3; ++most)
      {
        within[most] += outcome.error <= most ? 1 : 0;
      }
    }
  }
  std::printf("%-10s %4g to %-4g %7d %6d %9d %9d", kind, from, to, count, within[0], within[1], within[2]);
  std::printf(" %11.2f %8.2f\n", confidence / std::max(count, 1), seconds / std::max(count, 1));
}

void
Print(const char * title, const std::vector<Outcome> & outcomes)
{
  std::printf("%-23s embryos  exact  within 1  within 2  confidence  seconds\n", title);
  for (const auto & range : { std::pair(1, 4), std::pair(5, 8), std::pair(9, 16), std::pair(17, 26) })
  {
    PrintRow("cells", range.first, range.second, outcomes, [&](const Outcome & outcome) {
      return outcome.cells >= range.first && outcome.cells <= range.second;
    });
  }
  for (const auto & range : { std::pair(0.0, 0.5), std::pair(0.5, 0.9), std::pair(0.9, 1.0) })
  {
    PrintRow("confidence", range.first, range.second, outcomes, [&](const Outcome & outcome) {
      return outcome.confidence >= range.first && outcome.confidence < range.second;
    });
  }
}
} // namespace

int
main(int argc, char ** argv)
try
{
  const auto argument = [&](int place, double otherwise) { return place < argc ? std::stod(argv[place]) : otherwise; };
  itk::Object::GlobalWarningDisplayOff();
  const auto simulation = itk::EmbryoSimulation::New();
  simulation->SetNoise(argument(3, simulation->GetNoise() / itk::OpticsUnits::nm) * itk::OpticsUnits::nm);
  simulation->SetFlattening(argument(4, simulation->GetFlattening()));
  std::vector<Outcome> alone;
  std::vector<Outcome> guided;
  for (unsigned int cells = 1; cells <= 26; ++cells)
  {
    for (int embryo = 0; embryo < argument(1, 5); ++embryo)
    {
      simulation->SetNumberOfCells(cells);
      simulation->SetSeed(static_cast<unsigned int>(argument(2, 1000) + embryo));
      simulation->Update();
      alone.push_back(Count(*simulation, false));
      guided.push_back(Count(*simulation, true));
    }
  }
  Print("Path alone", alone);
  Print("With DIC", guided);
  return 0;
}
catch (const std::exception & error)
{
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
