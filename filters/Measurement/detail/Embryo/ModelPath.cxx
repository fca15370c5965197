// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/ModelPath.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
namespace
{
/** What two chords have in common, given their halves and the distance of their middles. */
inline float
SharedChord(float first, float second, float gap)
{
  return std::max(std::min(first + second - gap, 2 * std::min(first, second)), 0.f);
}

/** Its derivative by `own`. */
inline float
SharedSlope(float own, float other, float gap)
{
  const float ifNested = own < other ? 2 : 0;
  const float ifMeeting = std::abs(own - other) < gap ? 1 : ifNested;
  return own + other > gap ? ifMeeting : 0;
}

/** The loss is this times the shared chord, plus 1 less this times half the second body's path. */
float
SenseOf(const EmbryoModel & model, const Contact & contact)
{
  return contact.first < model.surfaces ? -1 : 1;
}

/** A factor near 1 that decides between the contacts of three cells where they share equal chords. */
float
PrecedenceOf(const Contact & contact)
{
  return 1 + 1e-5f * static_cast<float>(contact.first + contact.second);
}

/** The other body of a contact, or -1 if this is neither. */
int
PartnerIn(const Contact & contact, int body)
{
  return contact.first == body || contact.second == body ? contact.first + contact.second - body : -1;
}
} // namespace

ModelPath::ModelPath(const EmbryoModel & model)
{
  for (const Ellipsoid & body : model.bodies)
  {
    m_Domes.push_back(body.Dome());
  }
}

Box
ModelPath::Extent() const
{
  Box all = m_Domes.empty() ? Box() : m_Domes[0].box;
  for (const Patch & dome : m_Domes)
  {
    all.left = std::min(all.left, dome.box.left);
    all.top = std::min(all.top, dome.box.top);
    all.right = std::max(all.right, dome.box.right);
    all.bottom = std::max(all.bottom, dome.box.bottom);
  }
  return all;
}

template <typename TTerm>
void
ModelPath::AddOver(const EmbryoModel & model,
                   const Contact &     contact,
                   const Patch &       taken,
                   Patch &             sum,
                   const TTerm &       term) const
{
  const Box                box = BoxOf(contact) & sum.box;
  const auto               gap = static_cast<float>(contact.gap);
  const float              firstHeight = model.Heights(contact)[0];
  const float              secondHeight = model.Heights(contact)[1];
  const std::vector<float> nothing(taken.values.empty() ? box.Width() : 0);
  for (int y = box.top; y < box.bottom; ++y)
  {
    const float * first = m_Domes[contact.first].At(box.left, y);
    const float * second = m_Domes[contact.second].At(box.left, y);
    const float * others = taken.values.empty() ? nothing.data() : taken.At(box.left, y);
    float *       row = sum.At(box.left, y);
    for (int x = 0; x < box.Width(); ++x)
    {
      row[x] += term(firstHeight * first[x], secondHeight * second[x], gap, others[x]);
    }
  }
}

Patch
ModelPath::TakenByOthers(const EmbryoModel & model, const Contact & contact) const
{
  // Three equal spheres have a point in common from a sum of 0.4.
  constexpr double LeastPenetrations = 0.3;

  Patch taken;
  for (const Contact & ofFirst : model.contacts)
  {
    const int third = PartnerIn(ofFirst, contact.first);
    if (contact.first < model.surfaces || third < model.surfaces)
    {
      continue;
    }
    const auto ofSecond = std::find_if(model.contacts.begin(), model.contacts.end(), [&](const Contact & other) {
      return PartnerIn(other, contact.second) == third;
    });
    if (ofSecond == model.contacts.end() ||
        model.Penetration(contact) + model.Penetration(ofFirst) + model.Penetration(*ofSecond) < LeastPenetrations)
    {
      continue;
    }
    const auto sharedBy = [&](const Contact & pair) {
      Patch shared(BoxOf(contact));
      AddOver(model, pair, {}, shared, [precedence = PrecedenceOf(pair)](float first, float second, float gap, float) {
        return precedence * SharedChord(first, second, gap);
      });
      return shared;
    };
    const Patch a = sharedBy(ofFirst);
    const Patch b = sharedBy(*ofSecond);
    if (taken.values.empty())
    {
      taken = Patch(a.box);
    }
    for (std::size_t i = 0; i < taken.values.size(); ++i)
    {
      taken.values[i] = std::max(taken.values[i], std::min(a.values[i], b.values[i]));
    }
  }
  return taken;
}

template <typename TTerm>
void
ModelPath::AddWhereItCounts(const EmbryoModel & model, const Contact & contact, Patch & sum, const TTerm & term) const
{
  const auto ifItCounts = [term,
                           precedence = PrecedenceOf(contact)](float first, float second, float gap, float taken) {
    const float value = term(first, second, gap);
    return precedence * SharedChord(first, second, gap) >= taken ? value : 0;
  };
  AddOver(model, contact, TakenByOthers(model, contact), sum, ifItCounts);
}

Patch
ModelPath::Loss(const EmbryoModel & model, const Contact & contact) const
{
  const auto term = [sense = SenseOf(model, contact)](float first, float second, float gap, float taken) {
    return sense * std::max(SharedChord(first, second, gap) - taken, 0.f) + (1 - sense) * second;
  };
  Patch loss(BoxOf(contact));
  AddOver(model, contact, TakenByOthers(model, contact), loss, term);
  return loss;
}

Patch
ModelPath::Sum(const EmbryoModel & model, const Box & box) const
{
  Patch path(box);
  for (int body = 0; body < model.Size(); ++body)
  {
    path.Add(m_Domes[body], 2 * model.bodies[body].Height());
  }
  for (const Contact & contact : model.contacts)
  {
    AddWhereItCounts(model, contact, path, [sense = SenseOf(model, contact)](float first, float second, float gap) {
      return -sense * SharedChord(first, second, gap) - (1 - sense) * second;
    });
  }
  return path;
}

std::array<Patch, Ellipsoid::Unknowns>
ModelPath::Slopes(const EmbryoModel & model, int body) const
{
  Patch weight(m_Domes[body].box);
  std::fill(weight.values.begin(), weight.values.end(), static_cast<float>(2 * model.bodies[body].Height()));
  for (const Contact & contact : model.contacts)
  {
    const float sense = SenseOf(model, contact);
    if (contact.first == body)
    {
      const float height = model.Heights(contact)[0];
      AddWhereItCounts(model, contact, weight, [=](float first, float second, float gap) {
        return -height * sense * SharedSlope(first, second, gap);
      });
    }
    if (contact.second == body)
    {
      const float height = model.Heights(contact)[1];
      AddWhereItCounts(model, contact, weight, [=](float first, float second, float gap) {
        return -height * (sense * SharedSlope(second, first, gap) + 1 - sense);
      });
    }
  }
  return model.bodies[body].Slopes(weight, body >= model.surfaces);
}

Patch
ModelPath::Slope(const EmbryoModel & model, const Contact & contact) const
{
  Patch slope(BoxOf(contact));
  AddWhereItCounts(model, contact, slope, [sense = SenseOf(model, contact)](float first, float second, float gap) {
    const float ifMeeting = std::abs(first - second) < gap ? sense : 0;
    return first + second > gap ? ifMeeting : 0;
  });
  return slope;
}
} // namespace itk::optics::embryo
