// Hermes's sampling profiler.

#pragma once

#include <string>

namespace argus {

void startProfiler();

/// Writes the samples as Hermes's own kind of trace.
void stopProfiler(const std::string &tracePath);

} // namespace argus
