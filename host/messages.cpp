#include "messages.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <mutex>

namespace argus {
namespace {

/// `transfer` moves some of the bytes from an offset on, and gives their number.
template <typename Transfer> void transferAll(size_t size, Transfer transfer) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = transfer(done);
    if (count > 0) {
      done += count;
    } else if (count == 0 || errno != EINTR) {
      _exit(EXIT_FAILURE);
    }
  }
}

void receiveBytes(void *bytes, size_t size, int flags) {
  transferAll(size, [&](size_t done) {
    return recv(STDIN_FILENO, static_cast<char *>(bytes) + done, size - done, flags);
  });
}

} // namespace

void awaitMessage() {
  char first = 0;
  receiveBytes(&first, 1, MSG_PEEK);
}

std::string receiveMessage() {
  uint32_t length = 0;
  receiveBytes(&length, sizeof length, 0);
  std::string text(length, '\0');
  receiveBytes(text.data(), length, 0);
  return text;
}

void sendMessage(const std::string &text) {
  const auto length = static_cast<uint32_t>(text.size());
  std::string bytes(reinterpret_cast<const char *>(&length), sizeof length);
  bytes += text;
  // The debugger answers from two threads.
  static std::mutex sending;
  const std::lock_guard<std::mutex> lock(sending);
  transferAll(bytes.size(), [&](size_t done) {
    return write(STDIN_FILENO, bytes.data() + done, bytes.size() - done);
  });
}

} // namespace argus
