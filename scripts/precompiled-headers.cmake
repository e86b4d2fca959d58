# Most of a Hermes build goes into parsing the same headers for each file. `build-v1` names this
# as CMake's toolchain file, the one hook that an environment variable can set.
include_guard(GLOBAL)

function(precompile target)
  foreach(header IN LISTS ARGN)
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<hermes/${header}.h$<ANGLE-R>>")
  endforeach()
endfunction()

function(precompile_hermes)
  # CMake's probes of the compiler read this file too.
  if(NOT TARGET hermes)
    return()
  endif()
  # These two have other flags than the header, which Clang refuses.
  set_source_files_properties(lib/VM/DecoratedObject.cpp lib/VM/HostModel.cpp
    TARGET_DIRECTORY hermesVMRuntime_obj PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  precompile(hermesVMRuntime_obj VM/Callable VM/JSArray VM/JSTypedArray VM/Operations VM/StringView)
  foreach(part Frontend Optimizer Backend HBCBackend SHBackend)
    precompile(hermes${part}_obj IR/Analysis IR/IRBuilder IR/Instrs)
  endforeach()
  foreach(part AST Parser Sema)
    precompile(hermes${part}_obj AST/Context AST/ESTree)
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL precompile_hermes)
