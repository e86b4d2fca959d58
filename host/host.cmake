# Adds Argus's host to the `hermes` program of an unchanged source tree. The source-build adapter
# has CMake read this file after Hermes's `project()` call.

function(add_argus_host folder)
  # Hermes's own code is compiled without exceptions, and its public API needs them.
  add_library(argus_host OBJECT "${folder}/debugger.cpp" "${folder}/main.cpp" "${folder}/messages.cpp"
    "${folder}/profiler.cpp")
  target_compile_features(argus_host PRIVATE cxx_std_17)
  target_compile_options(argus_host PRIVATE -fexceptions -frtti)
  target_include_directories(argus_host PRIVATE API API/jsi public)
  if(HERMES_ENABLE_DEBUGGER)
    target_compile_definitions(argus_host PRIVATE HERMES_ENABLE_DEBUGGER)
  endif()
  file(STRINGS API/hermes/hermes.h root_api REGEX makeHermesRootAPI)
  if(root_api)
    target_compile_definitions(argus_host PRIVATE HAS_ROOT_API)
  endif()
  target_sources(hermes PRIVATE $<TARGET_OBJECTS:argus_host>)

  # The library of the public API has had several names. The shell of V1 links it already.
  if(NOT TARGET hermesvm_a)
    foreach(api hermesapi libhermes hermesvm)
      if(TARGET ${api})
        target_link_libraries(hermes ${api})
        break()
      endif()
    endforeach()
  endif()

  # The host's `main` hands any other command line to the shell, so the program is a stock VM too.
  set_property(
    SOURCE tools/hermes/hermes.cpp TARGET_DIRECTORY hermes
    APPEND PROPERTY COMPILE_DEFINITIONS main=runHermesShell)
endfunction()

# The targets exist only once the whole tree has been read.
set(ARGUS_HOST_FOLDER "${CMAKE_CURRENT_LIST_DIR}")
cmake_language(DEFER CALL add_argus_host "${ARGUS_HOST_FOLDER}")
