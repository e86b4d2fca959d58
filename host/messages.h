// The host's line to Argus. Its standard input is a socket, and each message on it is a length of
// four bytes and then that much text.

#pragma once

#include <string>

namespace argus {

/// Each of these ends the process once Argus has closed its end.
void awaitMessage();
std::string receiveMessage();
void sendMessage(const std::string &text);

} // namespace argus
