// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMessenger_h
#define itkOpticsMessenger_h

#include "Core/detail/Peers.h"

#include <memory>
#include <optional>

namespace itk::optics::cli
{
/** The ranks of an MPI job. Only the thread that opened it may call it. A rank that dies ends the whole job. */
class Messenger : public Peers
{
public:
  struct Message
  {
    int         sender;
    std::string text;
  };

  /** Does not wait for the receiver. Messages to one rank arrive in order. */
  virtual void
  Post(int receiver, std::string text) = 0;

  /** The next message, if one has come. */
  virtual std::optional<Message>
  Poll() = 0;

  /** All ranks call it, and nothing afterwards. */
  virtual void
  Close() = 0;
};

/** The one symbol of the MPI library. Raise the number in its name with every change to Messenger or to Peers. */
#define ITK_OPTICS_OPEN_MESSENGER itkOpticsOpenMessenger1
using OpenMessengerFunction = Messenger * (*)();
} // namespace itk::optics::cli

#endif
