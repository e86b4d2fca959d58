#include "profiler.h"

#include <hermes/hermes.h>

#include <fstream>

namespace argus {

// These were static functions before React Native 0.81, and the oldest take no rate.
#ifdef HAS_ROOT_API

namespace {

facebook::hermes::IHermesRootAPI &rootApi() {
  return *facebook::jsi::castInterface<facebook::hermes::IHermesRootAPI>(
      facebook::hermes::makeHermesRootAPI());
}

} // namespace

void startProfiler() {
  constexpr double samplesPerSecond = 2000;
  rootApi().enableSamplingProfiler(samplesPerSecond);
}

void stopProfiler(const std::string &tracePath) {
  std::ofstream trace(tracePath);
  rootApi().disableSamplingProfiler();
  rootApi().dumpSampledTraceToStream(trace);
}

#else

using facebook::hermes::HermesRuntime;

void startProfiler() { HermesRuntime::enableSamplingProfiler(); }

void stopProfiler(const std::string &tracePath) {
  std::ofstream trace(tracePath);
  HermesRuntime::disableSamplingProfiler();
  HermesRuntime::dumpSampledTraceToStream(trace);
}

#endif

} // namespace argus
