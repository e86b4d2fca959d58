// Argus's host: runs a prelude as Hermes's shell would, and lets it load pieces, fork and be
// debugged. `Host` in framework-js/src/program.ts describes what the prelude sees.
//
//     hermes --argus-host PRELUDE HEAP_MIB REGISTERS TRACE
//
// TRACE is where to write a CPU profile, or is empty.

#include "debugger.h"
#include "messages.h"
#include "profiler.h"

#include <hermes/hermes.h>
#include <jsi/instrumentation.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <cstdio>
#include <deque>
#include <system_error>

/// The shell's own `main`, under the name that host.cmake gives it.
int runHermesShell(int argc, char **argv);

#ifdef ARGUS_HOST_IN_TRAINING
/// Clang would write its counts when the program exits, and the host does not wait for that.
extern "C" int __llvm_profile_write_file();
#endif

namespace argus {
namespace {

namespace jsi = facebook::jsi;
using facebook::hermes::HermesRuntime;

/// `HOST_PROTOCOL` in tools/core.
constexpr int protocol = 1;
/// `DEBUGGER_PROTOCOL` there.
constexpr int debuggerProtocol = 2;

void check(bool isFine, const std::string &what) {
  if (!isFine) {
    throw std::system_error(errno, std::generic_category(), what);
  }
}

/// Hermes runs bytecode where it lies, so the mapping stays for good.
class MappedFile : public jsi::Buffer {
public:
  explicit MappedFile(const std::string &path) {
    const int file = open(path.c_str(), O_RDONLY);
    check(file >= 0, path);
    length = lseek(file, 0, SEEK_END);
    bytes = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file, 0);
    check(bytes != MAP_FAILED, path);
    close(file);
  }

  size_t size() const override { return length; }
  const uint8_t *data() const override { return static_cast<const uint8_t *>(bytes); }

private:
  void *bytes = nullptr;
  size_t length = 0;
};

/// Returns only in a child, one for each message that arrives. The parent reads none of them, so
/// it never holds a nonce.
void forkForEachFile() {
  const pid_t parent = getpid();
  sendMessage("ready");
  for (;;) {
    awaitMessage();
    const pid_t child = fork();
    check(child >= 0, "fork");
    if (child == 0) {
      break;
    }
    int status = 0;
    check(waitpid(child, &status, 0) == child, "waitpid");
    sendMessage(std::to_string(status));
  }
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent) {
    _exit(EXIT_FAILURE);
  }
}

class Host {
public:
  Host(HermesRuntime &runtime, std::string prelude)
      : runtime(runtime), prelude(std::move(prelude)) {}

  /// Gives whether every task ended without an exception.
  bool run() {
    installGlobals();
    try {
      evaluate(prelude);
      drainJobs();
      for (; !tasks.empty(); tasks.pop_front()) {
        runDebuggerTasks();
        tasks.front().call(runtime);
        drainJobs();
      }
      return true;
    } catch (const std::exception &error) {
      reportUncaught(error);
      return false;
    }
  }

private:
  HermesRuntime &runtime;
  std::string prelude;
  std::deque<jsi::Function> tasks;

  /// Only the framework calls these functions, so each may count on its arguments.
  template <typename Body> void define(const jsi::Object &owner, const char *name, Body body) {
    const auto call = [body](jsi::Runtime &, const jsi::Value &, const jsi::Value *arguments,
                             size_t) { return jsi::Value(body(arguments)); };
    const auto key = jsi::PropNameID::forAscii(runtime, name);
    owner.setProperty(runtime, key, jsi::Function::createFromHostFunction(runtime, key, 0, call));
  }

  void installGlobals() {
    const jsi::Object global = runtime.global();
    define(global, "setTimeout", [this](const jsi::Value *arguments) {
      tasks.push_back(arguments[0].asObject(runtime).asFunction(runtime));
      return jsi::Value();
    });

    const jsi::Object host(runtime);
    define(host, "receive", [this](const jsi::Value *) {
      return jsi::String::createFromUtf8(runtime, receiveReply());
    });
    define(host, "loadPiece", [this](const jsi::Value *arguments) {
      return evaluate(prelude + "." + arguments[0].toString(runtime).utf8(runtime));
    });
    define(host, "fork", [this](const jsi::Value *) {
      // Each child would otherwise collect the parent's garbage again.
      runtime.instrumentation().collectGarbage("fork");
      forkForEachFile();
      return jsi::Value();
    });
    define(host, "attachDebugger", [this](const jsi::Value *) {
      attachDebugger(runtime);
      return jsi::Value();
    });
    define(host, "logToDebugger", [this](const jsi::Value *arguments) {
      logToDebugger(arguments[0].asString(runtime).utf8(runtime),
                    arguments[1].asObject(runtime).asArray(runtime));
      return jsi::Value();
    });
    global.setProperty(runtime, "argusHost", host);
  }

  jsi::Value evaluate(const std::string &path) {
    return runtime.evaluateJavaScript(std::make_shared<MappedFile>(path), path);
  }

  /// As in the shell, a job that throws is reported, and the others still run.
  void drainJobs() {
    for (bool isDrained = false; !isDrained;) {
      try {
        isDrained = runtime.drainMicrotasks();
      } catch (const jsi::JSError &error) {
        reportUncaught(error);
      }
    }
  }

  static void reportUncaught(const std::exception &error) {
    const auto *thrown = dynamic_cast<const jsi::JSError *>(&error);
    const bool hasStack = thrown != nullptr && thrown->getStack() != "no stack";
    std::fprintf(stderr, "Uncaught %s\n", hasStack ? thrown->getStack().c_str() : error.what());
  }
};

[[noreturn]] void runHost(const char *prelude, unsigned heapMib, unsigned registers,
                          const std::string &trace) {
  constexpr unsigned mib = 1 << 20;
  // Most files end before they fill the initial heap, and so never collect the old generation.
  const auto heap = hermes::vm::GCConfig::Builder()
                        .withInitHeapSize(heapMib / 16 * mib)
                        .withMaxHeapSize(heapMib * mib)
                        .withShouldReleaseUnused(hermes::vm::kReleaseUnusedNone)
                        .build();
  const auto config = hermes::vm::RuntimeConfig::Builder()
                          .withGCConfig(heap)
                          .withMaxNumRegisters(registers)
                          .withMicrotaskQueue(true)
                          .withEnableSampleProfiling(!trace.empty())
                          .build();
  const auto runtime = facebook::hermes::makeHermesRuntime(config);
  Host host(*runtime, prelude);
  if (!trace.empty()) {
    startProfiler();
  }
  const bool isClean = host.run();
  if (!trace.empty()) {
    stopProfiler(trace);
  }
#ifdef ARGUS_HOST_IN_TRAINING
  __llvm_profile_write_file();
#endif
  // Taking the heap apart would only cost time. `print` has flushed each of its lines.
  _exit(isClean ? EXIT_SUCCESS : EXIT_FAILURE);
}

} // namespace
} // namespace argus

int main(int argc, char **argv) {
  const std::string first = argc > 1 ? argv[1] : "";
  constexpr int hostWords = 6;
  if (first == "--argus-host" && argc == hostWords) {
    argus::runHost(argv[2], std::stoul(argv[3]), std::stoul(argv[4]), argv[5]);
  }
  if (first == "--version") {
    std::printf("Argus host protocol: %d\nArgus host debugger: %s\n", argus::protocol,
                argus::hasDebugger() ? "yes" : "no");
    std::printf("Argus debugger protocol: %d\n", argus::debuggerProtocol);
    std::fflush(stdout);
  }
  return runHermesShell(argc, argv);
}
