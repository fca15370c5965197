// SPDX-License-Identifier: Apache-2.0
// Shortest augmenting paths, on the offers alone. Each row has a column of its own, which stands for none.
#include "Measurement/detail/Assignment.h"

#include <cmath>
#include <queue>

namespace itk::optics
{
std::vector<int>
Assign(const std::vector<std::vector<Offer>> & offers, int columns)
{
  struct Column
  {
    int    row{ -1 };
    double cost{};  ///< to that row
    double price{}; ///< which keeps every row's own column its cheapest
    double distance{ INFINITY };
    int    from{ -1 }; ///< the row before it on the path
    double costFrom{};
    bool   isSettled{};
  };
  using Entry = std::pair<double, int>;
  const int           rows = static_cast<int>(offers.size());
  std::vector<Column> all(columns + rows);
  std::vector<int>    taken(rows, -1);
  for (int start = 0; start < rows; ++start)
  {
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
    std::vector<int>                                               reached;

    const auto reach = [&](int row, double base, const Offer & offer) {
      Column & column = all[offer.column];
      if (const double distance = base + offer.cost + column.price; !column.isSettled && distance < column.distance)
      {
        reached.push_back(offer.column);
        column.distance = distance;
        column.from = row;
        column.costFrom = offer.cost;
        nearest.emplace(distance, offer.column);
      }
    };
    int    end = -1;
    double base = 0;
    for (int row = start; row >= 0; row = all[end].row)
    {
      reach(row, base, { columns + row, 0 });
      for (const Offer & offer : offers[row])
      {
        reach(row, base, offer);
      }
      while (all[nearest.top().second].isSettled)
      {
        nearest.pop();
      }
      end = nearest.top().second;
      all[end].isSettled = true;
      base = all[end].distance - all[end].cost - all[end].price;
    }
    const double length = all[end].distance;
    for (const int number : reached)
    {
      Column & column = all[number];
      column.price += column.isSettled ? length - column.distance : 0;
      column.distance = INFINITY;
      column.isSettled = false;
    }
    while (end >= 0)
    {
      Column & column = all[end];
      column.row = column.from;
      column.cost = column.costFrom;
      std::swap(end, taken[column.row]);
    }
  }
  for (int & column : taken)
  {
    column = column < columns ? column : -1;
  }
  return taken;
}
} // namespace itk::optics
