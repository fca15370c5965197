// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsFindings.h"

#include <algorithm>
#include <cmath>

namespace itk
{
auto
OpticsFindings::Find(const std::string & key) const -> const Value *
{
  const auto found =
    std::find_if(m_Entries.begin(), m_Entries.end(), [&](const auto & entry) { return entry.first == key; });
  return found == m_Entries.end() ? nullptr : &found->second;
}

auto
OpticsFindings::At(const std::string & key) -> Value &
{
  const Value * known = this->Find(key);
  return known ? const_cast<Value &>(*known) : m_Entries.emplace_back(key, false).second;
}

bool
OpticsFindings::Has(const std::string & key) const
{
  return this->Find(key) != nullptr;
}

std::vector<double>
OpticsFindings::GetNumbers(const std::string & key) const
{
  const Value * value = this->Find(key);
  if (const auto * number = std::get_if<double>(value))
  {
    return { *number };
  }
  if (const auto * truth = std::get_if<bool>(value))
  {
    return { *truth ? 1.0 : 0.0 };
  }
  const auto * numbers = std::get_if<std::vector<double>>(value);
  return numbers ? *numbers : std::vector<double>{};
}

double
OpticsFindings::GetNumber(const std::string & key) const
{
  const std::vector<double> numbers = this->GetNumbers(key);
  return numbers.empty() ? NAN : numbers.front();
}

std::string
OpticsFindings::GetText(const std::string & key) const
{
  const auto * text = std::get_if<std::string>(this->Find(key));
  return text ? *text : "";
}

void
OpticsFindings::Warn(const std::string & warning)
{
  if (!warning.empty() && std::find(m_Warnings.begin(), m_Warnings.end(), warning) == m_Warnings.end())
  {
    m_Warnings.push_back(warning);
  }
}

void
OpticsFindings::Add(const OpticsFindings & others)
{
  for (const auto & [key, value] : others.m_Entries)
  {
    this->At(key) = value;
  }
  std::for_each(others.m_Warnings.begin(), others.m_Warnings.end(), [&](const auto & warning) { this->Warn(warning); });
}
} // namespace itk
